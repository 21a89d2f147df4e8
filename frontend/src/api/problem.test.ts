import { expect, test } from "vitest";
import { problemOf } from "./problem";

const problem = { code: "no_browser", what: "No browser was found.", next: "Install Chrome." };

test("reads a Problem from Go, as text or inside an Error", () => {
  expect(problemOf(JSON.stringify(problem))).toEqual(problem);
  expect(problemOf(new Error(JSON.stringify(problem)))).toEqual(problem);
});

test.each(["x is not a function", "null", "7", '{"other":1}'])("keeps %s under Details", (message) => {
  expect(problemOf(new Error(message))).toMatchObject({ code: "unexpected", details: message });
});
