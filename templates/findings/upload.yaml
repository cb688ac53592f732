# What is amiss with an upload's files. The `doubt-` entries tell the reviewer why the code awaits a person.

refused:
  code: bad-upload
  title: the upload could not be read
  message: "{{ refusal }} So nothing was marked, and a person will look at it."
  hint: Pack only your sources and your answers, as a .zip or .tgz with no password, and check that it opens.

unread:
  code: bad-upload
  title: a file could not be read
  message: "{{ item.path }} {{ item.cause }}. The rest of the upload was graded without it."
  hint: If it holds any of your work, upload that as ordinary files.

more-unread:
  code: bad-upload
  title: more files could not be read
  message: "{{ paths | length | counted('more file') }} could not be read, starting with {{ paths[0] }}."

no-source:
  code: missing-file
  title: no source code was found
  message: >-
    The upload should hold {{ files | join(' and ') }}.
    {% if found %}It holds {{ found[:8] | join(', ') }}{% if found[8:] %} and {{ found[8:] | length }} more{% endif %}.
    {% else %}It is empty.{% endif %}
  hint: Open the archive that you uploaded, and check that your edited files are in it.

missing:
  code: missing-file
  title: "{{ name }} is missing"
  message: >-
    The upload has no {{ name }}{% if replaced %}, so the starter's was used in its place{% endif %}.
  hint: That is fine if all your code is in the other files. If you edited this one, add it.

untouched:
  code: bad-upload
  title: this is the starter
  message: The source files in the upload are the starter's, unchanged.
  hint: If you edited them, check that you saved them and packed the right folder.

misnamed:
  code: missing-file
  title: "{{ name }} is under another name"
  message: >-
    {{ taken }} was graded as {{ name }}, and the findings call it that.
    {% if guess %}That is a guess from what is in it, so a person will check.{% endif %}
  hint: Keep the starter's file names.

rivals:
  code: bad-upload
  title: more than one {{ name }}
  message: >-
    The upload has versions of {{ name }} that differ: {{ taken }} and {{ others[:5] | join(', ') }}.
    The first was graded, and a person will check that it is the one you meant.
  hint: Upload only the version that you want graded.

latest-attempt:
  code: bad-upload
  title: the latest attempt was graded
  message: "Of {{ count }} attempts, the latest was graded: that of {{ when }}."

merged:
  code: bad-upload
  title: several uploads were read as one
  message: "{{ paths | join(' and ') }} bear the same student's name, so they were read together."

group:
  code: bad-upload
  title: a group's upload
  message: "This upload is shared by {{ members | join(', ') }}. Each gets its grade."

doubt-no-source: The upload has no {{ files | join(' or ') }}, and nothing that could stand for it.
doubt-rivals: "{{ taken }} was graded as {{ name }}, but a different version is at {{ others[:5] | join(', ') }}."
doubt-guess: "{{ taken }} was graded as {{ name }}, which is a guess."
doubt-unread: "Part of the solution may be in {{ item.path }}, which {{ item.cause }}."
