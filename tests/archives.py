"""Archives made in memory."""

import io
import tarfile
import zipfile


def _bytes(content):
    return content.encode() if isinstance(content, str) else content


def zipped(files, method=zipfile.ZIP_DEFLATED):
    """A key may be a ZipInfo."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", method) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def tarred(files, mode="w:gz", kind=tarfile.REGTYPE):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode=mode) as archive:
        for name, content in files.items():
            info = tarfile.TarInfo(name)
            info.size, info.type = len(_bytes(content)), kind
            archive.addfile(info, io.BytesIO(_bytes(content)))
    return buffer.getvalue()


def accuracy(**statuses):
    return "dev,name,accuracy\n" + "".join(f"cpu,{name},{status}\n" for name, status in statuses.items())
