import { z } from "zod";
import { InputError } from "../base/errors.js";
import type { Facts } from "../model/facts.js";
import type { SourceDocument } from "./source.js";

const listingSchema = z.array(
  z.object({ name: z.string(), sha: z.string().optional(), type: z.string().optional() }),
);

function entriesIn(body: string) {
  try {
    return listingSchema.parse(JSON.parse(body));
  } catch (cause) {
    throw new InputError("it is not a list of a folder's files. Check the address and the mirror.", {
      cause,
    });
  }
}

/** The list of a folder's files. Its address is one of GitHub's contents API, or a `file:` one that ends in a slash. */
export function folderListing(
  listing: Pick<SourceDocument, "url" | "title" | "refresh"> & Partial<Pick<SourceDocument, "role">>,
): SourceDocument {
  return {
    role: "side",
    ...listing,
    read: (body) => ({
      facts: {
        files: entriesIn(body)
          .filter(({ type }) => type !== "dir")
          .map(({ name, sha }) => ({ listing: listing.url, name, digest: sha })),
      },
    }),
  };
}

export function filesOf({ files = [] }: Partial<Facts>, { url }: SourceDocument): Facts["files"] {
  return files.filter(({ listing }) => listing === url);
}
