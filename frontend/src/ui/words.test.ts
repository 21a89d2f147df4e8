import { expect, test } from "vitest";
import { day, duration, fileName, spelledOut } from "./words";

test.each([
  [3, "0.1 s"],
  [1240, "1.2 s"],
  [9960, "10 s"],
  [59_600, "1 min 0 s"],
  [125_000, "2 min 5 s"],
])("%i ms is %s", (ms, words) => expect(duration(ms)).toBe(words));

test("days go by the calendar, not by 24 hours", () => {
  const now = new Date(2026, 0, 1, 0, 5);
  expect(day(new Date(2026, 0, 1, 0, 0).getTime(), now)).toBe("Today");
  expect(day(new Date(2025, 11, 31, 23, 59).getTime(), now)).toBe("Yesterday");
  expect(day(new Date(2025, 11, 30, 23, 59).getTime(), now)).not.toBe("Yesterday");
});

test.each(["/home/a/report.pdf", "C:\\Users\\a\\report.pdf"])("%s is report.pdf", (path) =>
  expect(fileName(path)).toBe("report.pdf"),
);

test("a script cannot hide a line break in a comment, or turn itself round", () => {
  expect(spelledOut("\t// é\rpay()\u2028\u202e")).toBe("\t// é\\u{d}pay()\\u{2028}\\u{202e}");
});
