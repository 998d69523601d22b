"""Gets remotes into the cache: side by side, and again after a passing failure."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed, wait
from pathlib import Path
from tempfile import TemporaryDirectory

from placement_lint.cache.downloads import Downloads, Receipt
from placement_lint.download import git, limits, oci, web
from placement_lint.download.assignment import Assignment, Content
from placement_lint.download.failure import DownloadError
from placement_lint.download.helm_repository import HelmRepositories
from placement_lint.download.likely_hosts import likely_hosts
from placement_lint.download.outcome import Outcome
from placement_lint.download.programs import Programs
from placement_lint.download.routes import Routes
from placement_lint.model.errors import PlacementLintError
from placement_lint.model.options import Progress
from placement_lint.model.remote import Remote

_PARTING_SECONDS = 1


class Downloader:
    def __init__(self, downloads: Downloads, routes: Routes) -> None:
        self._downloads = downloads
        self._routes = routes
        self._programs = Programs()
        self._getters: dict[str, Callable[[Assignment], Content | None]] = {
            "helm": HelmRepositories().get,
            "oci": oci.get,
            "git": git.get,
            "file": web.get_file,
        }

    def get_all(self, remotes: Sequence[Remote], progress: Progress | None) -> list[Outcome]:
        pool = ThreadPoolExecutor(limits.AT_ONCE)
        with TemporaryDirectory(prefix="placement-lint-", ignore_cleanup_errors=True) as scratch:
            futures = [pool.submit(self._get, remote, scratch) for remote in remotes]
            try:
                for done, future in enumerate(as_completed(futures), 1):
                    future.result()
                    if progress:
                        progress("Downloading", done, len(futures))
            except BaseException:
                self._programs.stopped.set()
                pool.shutdown(wait=False, cancel_futures=True)
                # Programs end at once. A request that waits for its answer is not waited for.
                wait([future for future in futures if future.running()], _PARTING_SECONDS)
                raise
        pool.shutdown()
        return [future.result() for future in futures]

    def foresee(self, remote: Remote) -> Outcome:
        """What `get_all` would do, as far as that shows without the network."""
        have = self._have(remote)
        try:
            route = self._routes.to(remote.url, remote.kind)
            hosts = have.hosts if have else likely_hosts(route, remote.kind)
            if have and have.pinned:
                return Outcome(remote, "present", have.resolved, hosts)
            self._routes.admit(route)
        except DownloadError as error:
            return Outcome(remote, "failed", reason=str(error))
        return Outcome(remote, "wanted", hosts=tuple({*hosts, route.host}))

    def _have(self, remote: Remote) -> Receipt | None:
        entry = self._downloads.find(remote, verify=True)
        return entry.receipt if entry else None

    def _get(self, remote: Remote, scratch: str) -> Outcome:
        have, pauses = self._have(remote), list(limits.PAUSES)
        if have and have.pinned:
            return Outcome(remote, "present", have.resolved, have.hosts)
        while True:
            try:
                return self._try(remote, have, scratch)
            except DownloadError as error:
                if not (error.passing and pauses) or self._programs.stopped.wait(pauses.pop(0)):
                    return Outcome(remote, "failed", reason=str(error))
            except OSError as error:
                place = error.filename or self._downloads.folder
                raise PlacementLintError(f"cannot download: {place}: {error.strerror}") from None

    def _try(self, remote: Remote, have: Receipt | None, scratch: str) -> Outcome:
        with TemporaryDirectory(dir=scratch) as folder:
            attempt = Assignment(remote, have, self._routes, self._programs, Path(folder))
            content = self._getters[remote.kind](attempt)
            hosts = tuple(sorted(attempt.hosts - {""}))
            if content is None:
                return Outcome(remote, "present", have.resolved if have else "", hosts)
            self._downloads.store(remote, content.receipt._replace(hosts=hosts), content.files)
            return Outcome(remote, "downloaded", content.receipt.resolved, hosts)
