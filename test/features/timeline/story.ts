import { plainQuestion } from "../../../src/question/paste.js";
import { readQuestion } from "../../../src/question/question.js";
import { timelineOf } from "../../../src/reply/timeline.js";
import { textOf } from "../../support/lifecycle-catalog.js";

/** The timeline of what a question names, as text. */
export const storyOf = (catalog, question) =>
  textOf(timelineOf(catalog, readQuestion(catalog, plainQuestion(question)).subjects).blocks).trim();
