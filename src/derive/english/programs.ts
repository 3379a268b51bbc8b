import { PROGRAM_PATTERNS } from "../../model/programs.js";

const PROGRAMS = Object.entries(PROGRAM_PATTERNS).map(
  ([program, pattern]) => [program, new RegExp(`\\b(?:${pattern})\\b`, "i")] as const,
);

/** `--kubelet-port` and `/etc/kubernetes/kubelet.conf` name no program. */
const FLAG_OR_PATH = /--[\w-]+|(?<!\S)[^\s/_]*[/_]\S*/g;
const LEAD_IN = /^(?:\W*action.required\W*)?([\w `-]{1,30}): /i;
/** One subcommand may lose a flag that the others keep. */
const SUBCOMMAND =
  /\b(?:for|on|from|in|to|of) (?:the )?(kube(?:adm|ctl) (?!and|as|is|to|in|for|with|command)[a-z][a-z-]+)|\b(kube(?:adm|ctl) (?!command|global)[a-z][a-z-]+) flags?\b/;
/** What follows is the reason or the replacement, and may be about another program. */
const END_OF_CLAIM = /\b(?:which|that|since|because|given|use|instead|please|favou?r)\b|;/i;

export function programsIn(text: string): string[] {
  const words = text.replace(FLAG_OR_PATH, "");
  return PROGRAMS.filter(([, pattern]) => pattern.test(words)).map(([program]) => program);
}

/** The program that a text opens with, as in "kubeadm: …". */
export const leadingProgram = (text: string) => programsIn(LEAD_IN.exec(text)?.[1] ?? "")[0];

export interface NotePrograms {
  leading?: string;
  named: string[];
}

/** Whose flags a sentence of a note is about; none where the note does not say. */
export function ownersOfFlags(sentence: string, note: NotePrograms): string[] {
  const owner = SUBCOMMAND.exec(sentence)?.slice(1).find(Boolean) ?? leadingProgram(sentence) ?? note.leading;
  if (owner) return [owner];
  const [claim = ""] = sentence.replace(FLAG_OR_PATH, "").split(END_OF_CLAIM, 1);
  const claimed = programsIn(claim);
  return claimed.length > 0 || note.named.length > 1 ? claimed : note.named;
}
