// Helm reads the machine's clock, so only a time zone can show it another day.
import { mkdtempSync, writeFileSync } from "node:fs";
import { join } from "node:path";

/** How many hours lead to another hour and day of the same month. A chart then gets the same verdict on every date. */
export const hoursToAnotherDay = (now: Date): number => (now.getUTCDate() <= 15 ? 25 : -25);

/** Gives a value for `TZ`. No named zone is a whole day from UTC, so this writes one into the folder (RFC 8536). */
export function zoneAhead(hours: number, folder: string): string {
  if (hours === 0) return "UTC";
  const zone = Buffer.alloc(54);
  zone.write("TZif");
  // One type of local time, four bytes of names, and then that type's offset and name.
  zone.writeInt32BE(1, 36);
  zone.writeInt32BE(4, 40);
  zone.writeInt32BE(hours * 3600, 44);
  zone.write("FAR", 50);
  const path = join(mkdtempSync(join(folder, "zone-")), "zone");
  writeFileSync(path, zone);
  return path;
}
