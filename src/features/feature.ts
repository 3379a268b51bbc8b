import type { ChannelRef } from "../delivery/sender.js";
import type { Catalog } from "../model/catalog.js";
import type { Cluster } from "../model/cluster.js";
import type { Change } from "../model/note.js";
import type { Subject } from "../model/subject.js";
import type { Verdict } from "../model/verdict.js";
import type { Intent, Question } from "../question/question.js";
import type { Block, Listed } from "../reply/reply.js";
import type { SearchResult } from "../search/search.js";
import type { Store } from "../store/store.js";
import type { Request, Response } from "./chat.js";
import type { Context } from "./context.js";

/** `words` follow the command's own. Undefined when they do not fit, which makes the text a question. */
export type Command = (context: Context, request: Request, words: string) => Promise<Response | undefined>;

export interface Asked {
  question: Question;
  catalog: Catalog;
  now: number;
  /** The asking channel's, where the project has clusters. */
  clusters: readonly Cluster[];
  /** Searches the notes for it, which may wait for the index. */
  search(): Promise<SearchResult>;
  /** Absent on the command line. */
  channel?: Channel;
}

export interface Channel {
  store: Store;
  place: ChannelRef;
  /** Runs a command for the asker. One that changes anything is offered instead: see `offer`. */
  run?(command: string): Promise<Response | undefined>;
}

/** What an answer opens with. */
export interface Lead {
  blocks: Block[];
  /** By default, the first line of the blocks. */
  summary?: string;
  thread?: Block[];
  listed?: Listed[];
  /** The notes that it rests on, best first. They are listed below it if the search finds nothing better. */
  changes?: Change[];
  verdict?: Verdict;
  /** What it took the question to be about, which a follow-up keeps. */
  subjects?: Subject[];
  /** The teams and namespaces that it found in the question, which a follow-up keeps too. */
  names?: string[];
  /** Search results would add nothing. */
  isComplete?: boolean;
  /** How many notes fit below it on the first page. Three by default. */
  room?: number;
  /** It leaves words of the question out, so a follow-up gets no yes or no either. */
  isPartial?: boolean;
  /** Notes on those words, which go above it. */
  better?: Change[];
  /** The command that it asks to have confirmed. */
  offer?: string;
  /** It answers no question, so the thread keeps its subject. */
  isSmallTalk?: boolean;
}

/** Undefined leaves the question to the search. */
export type Answerer = (asked: Asked) => Lead | undefined | Promise<Lead | undefined>;

export interface Feature {
  /** By the word that starts them. */
  commands?: Record<string, Command>;
  answers?: Partial<Record<Intent, Answerer>>;
}
