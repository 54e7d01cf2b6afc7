"""A real server on loopback, with a client that speaks its protocol."""

import socket
import time
from pathlib import Path
from urllib.parse import urlsplit

import pandas as pd

from benchmarks.wire import Client
from tests.support.browser import serving


def test_half_an_upload_is_not_put_on_disk_and_breaks_off_without_a_traceback(capfd, tmp_path):
    with serving(TMPDIR=str(tmp_path)) as (address, process):
        client = Client(address)
        client.open("load")
        cookies = client.http.cookies
        head = [
            f"PUT /_stcore/upload_file/{client.session}/file HTTP/1.1",
            "Host: 127.0.0.1",
            "Cookie: " + "; ".join(f"{name}={value}" for name, value in cookies.items()),
            f"X-Xsrftoken: {cookies['_streamlit_xsrf']}",
            "Content-Type: multipart/form-data; boundary=x",
            "Content-Length: 90000000",
            "",
            "--x",
            'Content-Disposition: form-data; name="file"; filename="labels.csv"',
            "\r\n",
        ]
        with socket.create_connection(("127.0.0.1", urlsplit(address).port)) as line:
            line.sendall("\r\n".join(head).encode() + b"a,b,c\n" * 5_000_000)
            time.sleep(0.5)
            # A temporary file has no name, so it shows only among the process's descriptors.
            held = [str(link.readlink()) for link in Path(f"/proc/{process.pid}/fd").glob("*")]
        assert not [name for name in held if name.startswith(str(tmp_path))]
        assert "labels from" in client.open("overview")
    assert "Traceback" not in capfd.readouterr().err


def test_a_rerun_of_items_with_long_texts_sends_under_two_megabytes(tmp_path):
    rows = [
        (f"i{item}", who, "ab"[(item + place) % 3 > 0], f"{item} " + "word " * 4_000)
        for item in range(300)
        for place, who in enumerate(("ann", "bo", "cy"))
    ]
    pd.DataFrame(rows, columns=["item", "annotator", "label", "text"]).to_csv(
        file := tmp_path / "long.csv", index=False
    )
    with serving() as (address, _):
        client = Client(address)
        client.upload([file])
        client.open("items")
        before = client.received
        assert "word word" in client.open("items")
        assert client.received - before < 2_000_000
