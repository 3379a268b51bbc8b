/** A place in a parsed object, config or command line. What is absent reads as empty. */
export interface Place {
  readonly value: unknown;
  readonly key: string | number;
  readonly name: string;
  readonly text: string;
  readonly parent?: Place;
  readonly children: Place[];
  get(key: string): Place;
}

/** A value, or a combination of values, that some minors take and others do not. */
export interface Row {
  /**
   * By kind or program, where it stands. `Pod` is any pod template. A path passes through lists and through a flag's
   * commas. `*` is any key, and `**` any depth of maps.
   */
  at: Record<string, string | readonly string[]>;
  /** The only values that an inventory may hold. */
  values?: readonly string[];
  /** What to look for among `values`, where that is not the whole text. */
  words?(place: Place): readonly string[];
  /** What else must be true of it. */
  is?: RegExp | ((place: Place) => boolean);
  /** Names it after its path, with `%s` for the value. Without this, it is named `path=value`, or by its path. */
  what?: string;

  /** Older minors refuse it. */
  allowedFrom?: string;
  /** This minor and later ones refuse it. */
  refusedFrom?: string;
  deprecatedIn?: string;
  /** It still works, but the API server warns of it or the program logs it. */
  warnedFrom?: string;
  /** Outside these minors the row is silent: the field is dropped or unknown, or the flag is gone. */
  notBefore?: string;
  notFrom?: string;
  /** From this minor a workload is stored with it, and only its pods are refused. */
  onlyInPodsFrom?: string;
  /** Where the target has this gate, its setting decides in place of the minor. */
  allowedBy?: string;
  refusedBy?: string;
  /** What happens in place of a refusal. That makes it a risk and no blocker. */
  effect?: string;
  /** It is refused where its namespace enforces this level of the Pod Security Standards, or a stricter one. */
  podSecurity?: "baseline" | "restricted";

  /** The PR whose release note tells of it or, where no note does, the path in Kubernetes' repository that shows it. */
  source: number | string;
  /** Following it must not change what the object does. */
  advice?: string;
}

/** The places that a path leads to, through any lists on the way. */
export function placesAt(place: Place, path: string): Place[] {
  let places = [place];
  for (const key of path.split(".")) {
    const next: Place[] = [];
    for (const parent of places) {
      const child = parent.get(key);
      if (Array.isArray(child.value)) for (const item of child.children) next.push(item);
      else if (child.value !== undefined && child.value !== null) next.push(child);
    }
    places = next;
  }
  return places;
}

export const textsAt = (place: Place, path: string) => placesAt(place, path).map(({ text }) => text);

export const has = (place: Place, path: string) => placesAt(place, path).length > 0;

/** The map that holds a value, or that holds the list in which it stands. */
export const holderOf = (place: Place): Place =>
  (typeof place.key === "number" ? place.parent?.parent : place.parent) ?? place;

/** The nearest place above that has this key. */
export function above(place: Place, key: string): Place {
  const { parent } = place;
  return !parent ? place : has(parent, key) ? parent : above(parent, key);
}

export const isTrue = /^(?:1|t|true)$/i;

export const hasDuplicates = (texts: readonly string[]) => new Set(texts).size < texts.length;

/** The key of a map's entry, or of a flag's `key=value`. */
export const keyOf = ({ key, name, text }: Place) => [
  typeof key === "string" ? name : text.replace(/=.*/s, ""),
];

/** What Flux, a shell or a template has yet to fill in is not the value that the cluster will see. */
export const PLACEHOLDER = /\$[{(]|\{\{|^\$\w+$/;
