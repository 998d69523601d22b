"""A chart repository, an OCI registry and a git server, all in one small server on loopback."""

import base64
import hashlib
import io
import json
import os
import ssl
import subprocess
import tarfile
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from tests.charts import chart_files

MANIFEST = "application/vnd.oci.image.manifest.v1+json"


def digest(data):
    return hashlib.sha256(data).hexdigest()


def archive(files, *extra_members):
    """A packaged chart. `files` are named from the top of the archive."""
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w:gz", compresslevel=1) as tar:
        for name, text in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(text.encode())
            tar.addfile(member, io.BytesIO(text.encode()))
        for member in extra_members:
            tar.addfile(member)
    return packed.getvalue()


def package(name="certs", version="1.0.0"):
    return archive({f"{name}/{path}": text for path, text in chart_files(name, version).items()})


class Server(ThreadingHTTPServer):
    """`drops` says how many more times each path is cut off halfway."""

    daemon_threads = True

    def __init__(self, folder, certificate=None):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.folder, self.port = folder, self.server_address[1]
        self.url = f"{'https' if certificate else 'http'}://127.0.0.1:{self.port}"
        self.files, self.redirects, self.drops = {}, {}, {}
        self.requests, self.logins, self.login = [], [], None
        self._index, self._tags = {}, {}
        if certificate:
            context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            context.load_cert_chain(certificate)
            self.socket = context.wrap_socket(self.socket, server_side=True)
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def close(self):
        self.shutdown()
        self.server_close()

    def add_chart(self, name="certs", version="1.0.0", data=None, **entry):
        data = data or package(name, version)
        self.files[f"/{name}-{version}.tgz"] = data
        own = {"name": name, "version": version, "urls": [f"{name}-{version}.tgz"]}
        self._index.setdefault(name, []).append(own | {"digest": digest(data)} | entry)
        index = {"apiVersion": "v1", "entries": self._index}
        self.files["/index.yaml"] = json.dumps(index).encode()

    def push_chart(self, name="certs", version="1.0.0"):
        """Returns the digest of its manifest, and the path of its archive."""

        def blob(kind, data):
            self.files[f"/v2/{name}/blobs/sha256:{digest(data)}"] = data
            media = f"application/vnd.cncf.helm.{kind}"
            return {"mediaType": media, "digest": f"sha256:{digest(data)}", "size": len(data)}

        about = json.dumps({"apiVersion": "v2", "name": name, "version": version}).encode()
        config = blob("config.v1+json", about)
        layer = blob("chart.content.v1.tar+gzip", package(name, version))
        manifest = {"schemaVersion": 2, "mediaType": MANIFEST, "config": config, "layers": [layer]}
        data = json.dumps(manifest).encode()
        for reference in (version, f"sha256:{digest(data)}"):
            self.files[f"/v2/{name}/manifests/{reference}"] = data
        tags = self._tags[name] = [*self._tags.get(name, []), version]
        self.files[f"/v2/{name}/tags/list"] = json.dumps({"name": name, "tags": tags}).encode()
        return f"sha256:{digest(data)}", f"/v2/{name}/blobs/{layer['digest']}"

    def git(self, name, *arguments):
        identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com"]
        command = ["git", "-C", self.folder / name, *identity, *arguments]
        return subprocess.run(command, check=True, capture_output=True, text=True).stdout.strip()

    def commit(self, name, files, tag=None):
        """To the repository at `/git/NAME`. Returns the commit."""
        for path, text in files.items():
            (self.folder / name / path).parent.mkdir(parents=True, exist_ok=True)
            (self.folder / name / path).write_text(text)
        self.git(name, "init", "--initial-branch=main")
        self.git(name, "add", "--all")
        self.git(name, "commit", "--no-gpg-sign", "--message=Change")
        if tag:
            self.git(name, "tag", "--no-sign", "--annotate", "--message=Release", tag)
        return self.git(name, "rev-parse", "HEAD")


class _Handler(BaseHTTPRequestHandler):
    def log_message(self, *arguments):
        pass

    def _answer(self):
        server, (path, _, query) = self.server, self.path.partition("?")
        given = base64.b64decode(self.headers.get("Authorization", "Basic ")[6:]).decode()
        server.requests.append(path)
        server.logins += [given] if given else []
        if server.login and given != server.login:
            self._send(401, b"", {"WWW-Authenticate": 'Basic realm="test"'})
        elif path in server.redirects:
            location = server.redirects[path] + (f"?{query}" if query else "")
            self._send(307, b"", {"Location": location})
        elif path.startswith("/git/"):
            self._send(200, *self._git(path.removeprefix("/git"), query))
        elif (data := server.files.get(path)) is None:
            self._send(200 if path == "/v2/" else 404, b"", {})
        else:
            is_manifest = "/manifests/" in path
            about = {"Content-Type": MANIFEST, "Docker-Content-Digest": f"sha256:{digest(data)}"}
            self._send(200, data, about if is_manifest else {})

    do_GET = do_HEAD = do_POST = _answer

    def _send(self, status, data, headers):
        self.send_response(status)
        for name, value in {**headers, "Content-Length": str(len(data))}.items():
            self.send_header(name, value)
        self.end_headers()
        path = self.path.partition("?")[0]
        if self.server.drops.get(path):
            self.server.drops[path] -= 1
            data = data[: len(data) // 2]
        self.wfile.write(b"" if self.command == "HEAD" else data)

    def _git(self, path, query):
        environment = {
            "PATH": os.environ["PATH"],
            "GIT_PROJECT_ROOT": str(self.server.folder),
            "GIT_HTTP_EXPORT_ALL": "1",
            "GIT_PROTOCOL": self.headers.get("Git-Protocol", ""),
            "REQUEST_METHOD": self.command,
            "CONTENT_TYPE": self.headers.get("Content-Type", ""),
            "PATH_INFO": path,
            "QUERY_STRING": query,
        }
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        printed = subprocess.run(
            ["git", "http-backend"], input=body, env=environment, capture_output=True
        ).stdout
        head, _, data = printed.partition(b"\r\n\r\n")
        return data, dict(line.split(": ", 1) for line in head.decode().split("\r\n"))
