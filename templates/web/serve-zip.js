// Packs files as a zip archive, with no compression. It needs neither the server nor the editor's bundle.
// The records are those of PKWARE's APPNOTE.TXT, section 4.3.

const VERSION = 20;
const NAMES_ARE_UTF8 = 0x800;
const MADE_ON_UNIX = 0x300; // Info-ZIP's unzip garbles the accents in names that were made on DOS
const ORDINARY_FILE = 0o100644 << 16;
const CRC_TABLE = Uint32Array.from({ length: 256 }, (_, value) => {
  for (let bit = 0; bit < 8; bit++) value = value & 1 ? 0xedb88320 ^ (value >>> 1) : value >>> 1;
  return value;
});

const crc32 = (bytes) => ~bytes.reduce((crc, byte) => CRC_TABLE[(crc ^ byte) & 0xff] ^ (crc >>> 8), ~0);
const u16 = (...values) => values.flatMap((value) => [value & 0xff, (value >>> 8) & 0xff]);
const u32 = (...values) => values.flatMap((value) => u16(value, value >>> 16));

function dosTimeAndDate(now) {
  const time = (now.getHours() << 11) | (now.getMinutes() << 5) | (now.getSeconds() >> 1);
  return u16(time, ((now.getFullYear() - 1980) << 9) | ((now.getMonth() + 1) << 5) | now.getDate());
}

// Takes a list of File, and resolves to a Blob.
export async function zipped(files) {
  const members = [];
  const directory = [];
  let offset = 0;
  for (const file of files) {
    const name = new TextEncoder().encode(file.name);
    const checksum = crc32(new Uint8Array(await file.arrayBuffer()));
    const sizes = u32(checksum, file.size, file.size);
    const shared = [...u16(VERSION, NAMES_ARE_UTF8, 0), ...dosTimeAndDate(new Date()), ...sizes, ...u16(name.length, 0)];
    const header = Uint8Array.from([...u32(0x04034b50), ...shared, ...name]);
    members.push(header, file);
    directory.push(...u32(0x02014b50), ...u16(MADE_ON_UNIX | VERSION), ...shared, ...u16(0, 0, 0), ...u32(ORDINARY_FILE, offset), ...name);
    offset += header.length + file.size;
  }
  const end = [...u32(0x06054b50), ...u16(0, 0, files.length, files.length), ...u32(directory.length, offset), ...u16(0)];
  return new Blob([...members, Uint8Array.from(directory), Uint8Array.from(end)], { type: "application/zip" });
}
