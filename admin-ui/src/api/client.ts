import createClient from "openapi-fetch";
import type { paths, Problem } from "./schema";

/** A message that begins with a path, such as "policy.pins[0].pool", begins with "Pin 1, pool" instead. */
function inWords(message: string, field = "") {
  if (!/^[A-Za-z]+[.[]|^[a-z]+[A-Z]/.test(field) || !message.startsWith(field)) {
    return message;
  }
  const words = field
    .replace(/^policy\./, "")
    .replace(/s?\[(\d+)\]/g, (_, index: string) => ` ${Number(index) + 1}`)
    .replace(/([a-z])([A-Z])/g, "$1 $2")
    .replaceAll(".", ", ")
    .toLowerCase();
  return words.charAt(0).toUpperCase() + words.slice(1) + message.slice(field.length);
}

/** A call that failed, in the gateway's own words. The status is 0 when nothing answered. */
export class ApiError extends Error {
  /** The path of the field at fault, and what is wrong with it, as in "is required." */
  readonly field?: string;
  readonly complaint?: string;

  constructor(
    readonly status: number,
    { error = `The gateway answered with status ${status}.`, details, requestId, field }: Partial<Problem>,
  ) {
    // The advice that goes with a 4xx is for the author of a script, and only an operator needs the request's id.
    super(
      [inWords(error, field), ...(status >= 500 ? [details, requestId && `Request ${requestId}.`] : [])]
        .join(" ")
        .trim(),
    );
    if (field && error.startsWith(`${field} `)) {
      this.field = field;
      this.complaint = error.slice(field.length + 1);
    }
  }
}

let csrfToken = "";

export function setCsrfToken(token: string) {
  csrfToken = token;
}

async function send(request: Request): Promise<Response> {
  if (request.method !== "GET") {
    request.headers.set("X-CSRF-Token", csrfToken);
  }
  const response = await fetch(request).catch(() => {
    throw new ApiError(0, { error: "The gateway did not answer. Check your connection, then try again." });
  });
  if (response.status === 401) {
    location.assign(`/auth/sign-in?next=${encodeURIComponent(location.pathname + location.search)}`);
  }
  if (!response.ok) {
    // A proxy in front of the gateway may answer with something other than JSON.
    throw new ApiError(response.status, (await response.json().catch(() => ({}))) as Partial<Problem>);
  }
  return response;
}

/** The admin API. Paths, parameters and replies are checked against its OpenAPI document; a failure throws. */
export const api = createClient<paths>({ fetch: send });

/** The body of a reply. Since failures throw, it is missing only where the route has none. */
export async function body<T>(reply: Promise<{ data?: T }>): Promise<T> {
  return (await reply).data as T;
}
