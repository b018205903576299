"""A real S3 server, SeaweedFS, on free loopback ports."""

import contextlib
import json
import subprocess

import obstore
from obstore.exceptions import BaseError
from obstore.store import S3Store

from tests.support.needs import need
from tests.support.redis_server import HOST, free_port, wait_until

BUCKET = "races"


class S3Server:
    """`with S3Server(folder) as s3`. `s3.env` has all that a client would look for."""

    def __init__(self, folder):
        self._folder, self._port = folder, free_port()
        self.env = {
            "AWS_ENDPOINT_URL": f"http://{HOST}:{self._port}",
            "AWS_ACCESS_KEY_ID": "test-key-id",
            "AWS_SECRET_ACCESS_KEY": "test-key-secret",
            "AWS_REGION": "us-east-1",
        }
        self.objects = S3Store(
            BUCKET,
            config={name.lower(): value for name, value in self.env.items()},
            client_options={"allow_http": True, "timeout": "20s"},
            retry_config={"max_retries": 0},
        )

    def __enter__(self):
        self._folder.mkdir()
        key = {
            "accessKey": self.env["AWS_ACCESS_KEY_ID"],
            "secretKey": self.env["AWS_SECRET_ACCESS_KEY"],
        }
        users = {"identities": [{"name": "test", "credentials": [key], "actions": ["Admin"]}]}
        (self._folder / "users.json").write_text(json.dumps(users))
        ports = ("master.port", "volume.port", "filer.port")
        ports += tuple(f"{name}.grpc" for name in (*ports, "s3.port"))
        command = [
            *(need("weed"), "server", "-s3", "-dir=.", f"-ip={HOST}", f"-ip.bind={HOST}"),
            *("-master.telemetry=false", "-master.peers=none", "-master.volumeSizeLimitMB=8"),
            *("-s3.config=users.json", f"-s3.port={self._port}", "-s3.port.iceberg=0"),
            *("-volume.minFreeSpace=0", "-volume.max=20"),
            *("-filer.localSocket=filer.sock", "-s3.localSocket=s3.sock"),
            *(f"-{name}={free_port()}" for name in ports),
        ]
        with (self._folder / "log").open("w") as log:
            self.process = subprocess.Popen(command, cwd=self._folder, stdout=log, stderr=log)
        try:
            wait_until(self._takes_a_file, "SeaweedFS")
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()

    def paths(self, prefix):
        return [each["path"] for each in obstore.list(self.objects, prefix).collect()]

    def _takes_a_file(self):
        """An admin's first write makes the bucket."""
        assert self.process.poll() is None, (self._folder / "log").read_text()
        with contextlib.suppress(BaseError, OSError):
            return obstore.put(self.objects, "ready", b"yes")
