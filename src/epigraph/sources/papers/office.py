"""Opens the XML parts of an Office package, within limits."""

import io
import posixpath
import zipfile
import zlib
from urllib.parse import unquote

from lxml import etree

from epigraph.sources.document import Unreadable

MAX_UNPACKED_BYTES = 100 * 2**20
MAX_TAGS = 5_000_000

DAMAGED = "it is damaged or is not a Word document; open it in Word and save it again as .docx"

_COMPOUND_FILE = b"\xd0\xcf\x11\xe0"  # holds an encrypted package, or a .doc
_ZIP_ERRORS = (
    *(zipfile.BadZipFile, zlib.error, EOFError, OSError),
    *(ValueError, OverflowError, RuntimeError, KeyError),
)


class Package:
    """Only the parts asked for are unpacked, so pictures never count against the limit."""

    def __init__(self, data: bytes) -> None:
        if data.startswith(_COMPOUND_FILE):
            raise Unreadable(
                "it is encrypted or in the old .doc format; save it as .docx without a password"
            )
        try:
            self._archive = zipfile.ZipFile(io.BytesIO(data))
        except _ZIP_ERRORS as error:
            raise Unreadable(DAMAGED) from error
        self._members = {member.filename.lower(): member for member in self._archive.infolist()}
        self._unpacked_bytes = self._tags = 0

    def related(self, source: str = "") -> dict[str, str]:
        """Name the parts that `source` (or the package) refers to, by kind of relationship."""
        folder, name = posixpath.split(source)
        relationships = self.part(posixpath.join(folder, "_rels", f"{name}.rels"))
        return {
            posixpath.basename(entry.get("Type", "")): posixpath.normpath(
                posixpath.join(folder, unquote(entry.get("Target", "")))
            ).lstrip("/")
            for entry in relationships
            if entry.get("TargetMode") != "External"
        }

    def part(self, name: str | None) -> etree._Element:
        """Parse a part. One that is absent reads as an empty element."""
        member = self._members.get((name or "").lower())
        if member is None:
            return etree.Element("absent")
        parser = etree.XMLParser(
            resolve_entities=False, no_network=True, remove_comments=True, remove_pis=True
        )
        try:
            root = etree.fromstring(self._unpack(member), parser)
        except etree.XMLSyntaxError as error:
            if "depth" in str(error):
                raise Unreadable(
                    "its elements nest more than 256 deep; flatten its nested tables"
                ) from error
            raise Unreadable(DAMAGED) from error
        # The format forbids a DTD, and text behind its entities would go missing.
        if root.getroottree().docinfo.doctype:
            raise Unreadable(DAMAGED)
        return root

    def _unpack(self, member: zipfile.ZipInfo) -> bytes:
        self._unpacked_bytes += member.file_size
        if self._unpacked_bytes > MAX_UNPACKED_BYTES:
            raise Unreadable(
                f"its text unpacks to more than {MAX_UNPACKED_BYTES // 2**20} MiB; split it"
            )
        # zipfile bounds its output only for these methods, the two that the format allows.
        if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise Unreadable(DAMAGED)
        try:
            with self._archive.open(member) as stream:
                content = stream.read(member.file_size)  # the declared size may be a lie
        except _ZIP_ERRORS as error:
            raise Unreadable(DAMAGED) from error
        self._tags += content.count(b"<")
        if self._tags > MAX_TAGS:
            raise Unreadable(f"it has more than {MAX_TAGS:,} XML tags; split it")
        return content
