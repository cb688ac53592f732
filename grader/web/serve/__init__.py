"""`mmgrade serve`: the self-check in a browser.

`app.py` has the routes. `handler.py` takes each request past `limits.py` and through `fair_queue.py`, and a function of
`tasks.py` then does it in a worker process. The page is templates/web/serve.html, with its scripts beside it.
frontend/ builds the bundle of CodeMirror that its editor imports.
"""
