"""What `--archive` takes."""

import re
from pathlib import Path
from urllib.request import url2pathname


def checked_location(text: str) -> str:
    """An absolute folder or `s3://BUCKET/PREFIX`.

    Raises `ValueError`, which does not repeat the text, since that may hold a key.
    """
    if re.fullmatch(r"s3://[\w.-]+(/[\w=-][\w.=-]*)*/?", text, re.ASCII):
        return text.rstrip("/")
    if text.startswith("file:///"):
        text = url2pathname(text.removeprefix("file://"))
    elif re.match(r"\w\w+:/|s3:", text, re.IGNORECASE):
        raise ValueError(
            "--archive takes a folder or s3://BUCKET/PREFIX; keys and an endpoint go in "
            "AWS_ACCESS_KEY_ID, AWS_SECRET_ACCESS_KEY and AWS_ENDPOINT_URL"
        )
    return str(Path(text).expanduser().absolute())
