// Safari cannot run here, so this gives Chromium the one fault of its that harms a terrain.

import { writeFileSync } from 'node:fs';
import { crc32, deflateSync } from 'node:zlib';

/** Runs in the page. WebKit draws an ImageBitmap into a premultiplied buffer, whatever its options say. */
export function premultiplyBitmaps() {
  const { createImageBitmap, OffscreenCanvas } = globalThis;
  globalThis.createImageBitmap = async (source, options) => {
    const exact = await createImageBitmap(source, options);
    const canvas = new OffscreenCanvas(exact.width, exact.height);
    canvas.getContext('2d').drawImage(exact, 0, 0);
    return createImageBitmap(canvas, options);
  };
}

/** @param {(x: number) => number[]} rgbaAt of a column */
export function pngOf(width, height, rgbaAt) {
  const chunk = (type, data) => {
    const bytes = Buffer.concat([Buffer.alloc(4), Buffer.from(type), data, Buffer.alloc(4)]);
    bytes.writeUInt32BE(data.length);
    bytes.writeUInt32BE(crc32(bytes.subarray(4, -4)), bytes.length - 4);
    return bytes;
  };
  const header = Buffer.from([0, 0, width >> 8, width, 0, 0, height >> 8, height, 8, 6, 0, 0, 0]);
  const row = Buffer.from([0, ...Array.from({ length: width }, (_, x) => rgbaAt(x)).flat()]);
  const pixels = deflateSync(Buffer.concat(Array(height).fill(row)));
  return Buffer.concat([Buffer.from('\x89PNG\r\n\x1a\n', 'latin1'), chunk('IHDR', header), chunk('IDAT', pixels), chunk('IEND', Buffer.alloc(0))]);
}

/**
 * Writes a splat map that is wide enough to be cut into pages, and has no alpha but in its last tenth.
 * @returns {string} the options of a terrain that is red in the west and green in the east
 */
export function paintedOptions(file) {
  writeFileSync(file, pngOf(2304, 2, (x) => (x < 1152 ? [255, 0, 0, 0] : x < 2080 ? [0, 255, 0, 0] : [0, 0, 0, 255])));
  return `--splat ${file} ${['ff0000', '00ff00', '0000ff', '0000ff'].map((tint) => `--layer rock.png --tint ${tint}`).join(' ')}`;
}
