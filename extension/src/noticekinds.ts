// What a flood may cost each kind of CDP event.

export interface Notice {
  child?: string;
  method: string;
  params: Params;
}

interface Params {
  type?: string;
  entry?: { level: string };
  request?: { method: string; url: string; hasPostData?: boolean };
  response?: Response;
  redirectResponse?: Response;
  [member: string]: unknown;
}

interface Response {
  status: number;
  mimeType?: string;
  fromDiskCache?: boolean;
}

const ESSENTIAL = /^(Page|Target|Inspector|Fetch|Input|WebMCP)\.|^Runtime\.bindingCalled$/;
const CONSOLE = /^Runtime\.(consoleAPICalled|exceptionThrown)$|^Log\.entryAdded$/;
const REQUEST_STEP =
  /^Network\.(requestWillBeSent|requestServedFromCache|responseReceived|loading(Finished|Failed)|webSocket(?!FrameSent|FrameReceived)\w+)$/;

/** Such an event is never held back or dropped: navigation, frames, dialogs, downloads and a document's request. */
export const isEssential = ({ method, params }: Notice): boolean =>
  ESSENTIAL.test(method) || params.type === "Document";

export const isConsole = ({ method }: Notice): boolean => CONSOLE.test(method);

export const isProblem = ({ params }: Notice): boolean =>
  ["error", "warning", "assert"].includes(params.entry?.level ?? params.type ?? "");

export const isOfRequest = ({ method }: Notice): boolean => REQUEST_STEP.test(method);

const outcomeOf = (response?: Response) =>
  response && { status: response.status, mimeType: response.mimeType, fromDiskCache: response.fromDiskCache };

/** Leaves out a request's headers, body, timing and initiator, which are most of its size. */
export function abridge(notice: Notice): Notice {
  const { requestId, loaderId, frameId, type, timestamp, request, response, redirectResponse } = notice.params;
  if (!request && !response) return notice;
  const params = {
    abridged: true,
    requestId,
    loaderId,
    frameId,
    type,
    timestamp,
    request: request && { method: request.method, url: request.url, hasPostData: request.hasPostData },
    response: outcomeOf(response),
    redirectResponse: outcomeOf(redirectResponse),
  };
  return { ...notice, params };
}

/** Roughly the length of a value's JSON, at a fraction of the cost of writing that. */
export function sizeOf(value: unknown): number {
  const overhead = 16;
  if (typeof value === "string") return overhead + value.length;
  let size = overhead;
  if (typeof value === "object" && value) for (const member of Object.values(value)) size += sizeOf(member);
  return size;
}
