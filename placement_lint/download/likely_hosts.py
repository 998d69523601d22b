"""Where well-known hosts send a download on to. A dry run lists these, since it cannot ask."""

from fnmatch import fnmatchcase

from placement_lint.download.routes import Route

_RELEASES = ("release-assets.githubusercontent.com",)
# A pattern of the URL less its scheme, the kind of download, and the further hosts.
_FURTHER_HOSTS = (
    ("*.github.io/*", "helm", ("github.com", *_RELEASES)),
    ("github.com/*/releases/*", "file", _RELEASES),
    ("github.com/*/raw/*", "file", ("raw.githubusercontent.com",)),
    ("ghcr.io/*", "oci", ("pkg-containers.githubusercontent.com",)),
    ("quay.io/*", "oci", ("*.quay.io",)),
    ("*docker.io/*", "oci", ("*.docker.io", "*.docker.com")),
    ("public.ecr.aws/*", "oci", ("*.cloudfront.net",)),
)


def likely_hosts(route: Route, kind: str) -> tuple[str, ...]:
    address = f"{route.url.partition('://')[2]}/"
    for pattern, own_kind, further in _FURTHER_HOSTS:
        if own_kind == kind and fnmatchcase(address, pattern):
            return (route.host, *further)
    return (route.host,)
