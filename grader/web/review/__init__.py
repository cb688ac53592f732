"""`mmgrade review --web`: the routes and pages over `grader.review`. Its templates are templates/web/review*."""
