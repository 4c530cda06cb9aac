// The service worker is the core's host: it joins the core to the browser, the relay and our pages, and decides nothing.

import { decodeFrame } from "../../relay/ts/frame.ts";
import { Core } from "./core.ts";
import { forwardEvents } from "./events.ts";
import { Notices } from "./notices.ts";
import { carryOut } from "./operations.ts";
import { PageCalls, tellPages } from "./pagecalls.ts";
import { offerPicking } from "./picking.ts";
import { RelayLink } from "./relay.ts";
import { acceptRevival } from "./revival.ts";
import { answerClicks, showLink } from "./toolbar.ts";
import { forwardUserInput } from "./userinput.ts";

const core = new Core((bytes, answer) => {
  const frame = decodeFrame(bytes);
  if (frame.kind === "host" && frame.method === "core.renew") core.renew(frame);
  else if (frame.kind === "host" || frame.kind === "cdp") answer(frame, notices.during(frame, carryOut(frame)));
  else if (!pages.take(frame, answer)) relay.send(bytes);
});

const notices: Notices = new Notices((frame) => core.send(frame));

const pages = new PageCalls({ send: (frame) => core.sendLocal(frame), pairingChanged: () => relay.startOver() });

const relay = new RelayLink({
  onUp: () => core.report("link.up"),
  onDown: () => core.report("link.down"),
  onFrame: (frame, remote) => core.sendRelayed(frame, remote),
  onState: (link) => {
    showLink(link);
    tellPages({ link });
  },
});

forwardEvents(core, notices);
answerClicks();
offerPicking((method, args) => pages.callAsUser(method, args));
forwardUserInput(core.report);
chrome.permissions.onAdded.addListener(() => relay.startOver());
chrome.permissions.onRemoved.addListener(() => relay.startOver());
// Our content scripts run inside pages, and storage holds the secret and the rules.
chrome.storage.local.setAccessLevel({ accessLevel: "TRUSTED_CONTEXTS" });

acceptRevival();

// Dropping the link tells the relay that the calls in flight have no known outcome.
core.keepRunning(() => {
  relay.drop();
  pages.abandon();
});
relay.keepUp();
