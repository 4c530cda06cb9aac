// Notices that the page changed, and what work an action set going.

import { errorsOfAction, forgetErrors } from "./errors.ts";
import { idOf } from "./ids.ts";
import { scrollPositions } from "./looks.ts";
import {
  forgetMotion,
  hasContent,
  isEntering,
  isFading,
  noteMotion,
  noteRestyle,
  noteScroll,
  takeMotion,
} from "./motion.ts";
import { actionTimers, beginTimers, endTimers, SHORTEST_DELAY_MS } from "./pagetimers.ts";
import { openPrompts, unwatchPrompts, watchPrompts } from "./prompts.ts";
import { after, firstPaint, frameCount, idle, nextFrame, nextTask, nextTurn, pageAskedForIdleTime } from "./timers.ts";
import { flatParentOf, focusedElement } from "./tree.ts";

const OBSERVED = { subtree: true, childList: true, attributes: true, characterData: true };
// These change what a page shows without a mutation.
const CHANGE_EVENTS = ["input", "change", "toggle", "select"];
const REVEALING =
  /^(opacity|visibility|transform|translate|scale|clipPath|(max)?[hH]eight|(max)?[wW]idth|left|right|top|bottom)$/;
const RESTLESS_FOR_MS = 2500;
const RESTING_MS = 100;
const MAX_TOUCHED = 500;
// How long an action waits, in all, for each of these.
const MOTION_MS = 1000;
const LOADING_MOTION_MS = 600;
const ENTERING_MS = 600;
const IDLE_MS = 600;
const RENDERING_MS = 2000;
// Frameworks render in slices of 5 ms.
const SHORTEST_SLICE_MS = 3;
// A page that uses this many idle moments in a row, and changes nothing, is not building itself.
const IDLE_ROUNDS = 3;
// Libraries let this many frames pass before they start a transition.
const FRAME_ROUNDS = 3;
const SHELL_ELEMENTS = 300;
const MAX_SELECTED = 1000;

let changes = 0;
/** Those of them that changed the markup. */
let markupChanges = 0;
/** Changes other than those of restless nodes: clocks, tickers and scripted animations. */
let meaningful = 0;
/** Those of them that were mutations. */
let mutations = 0;
let acting = false;
let gained = false;
const pastOf = new WeakMap<Node, { at: number; idle: number; action: number; batches: number }>();
let actionCount = 0;
let earlierAnimations = new Set<Animation>();
/** Those for which the browser would not submit a form. */
const invalidFields = new Set<HTMLInputElement>();
/** Some of the nodes that the latest action changed. */
const touched = new Set<Node>();
let selectedBefore = "";
let signsBefore = "";
let meaningfulBefore = 0;
/** When the page last changed or scrolled, and whether a frame has since begun without either. */
let stirredAt = performance.now();
let rested = false;
let positionsSeen = "";
let motionLeft = LOADING_MOTION_MS;
const wakers = new Set<() => void>();
const watched = new Set<Document | ShadowRoot>();

const observer = new MutationObserver(noteMutations);

const showsClock = (node: Node) =>
  node.childNodes.length <= 1 && /^\D{0,12}\d+:\d\d:\d\d\D{0,12}$/.test(node.textContent ?? "");

const addsElement = (record: MutationRecord) => [...record.addedNodes].some((node) => node instanceof Element);

function noteMutations(records: MutationRecord[]) {
  if (!records.length) return;
  changes++;
  markupChanges++;
  stir();
  gained ||= records.some(addsElement);
  const now = performance.now();
  let restless = true;
  for (const target of new Set(records.map((record) => record.target))) {
    let past = pastOf.get(target);
    if (!past || now - past.at > RESTLESS_FOR_MS) past = { at: now, idle: 0, action: 0, batches: 0 };
    if (past.action !== actionCount) past.batches = 0;
    if (acting) past.batches++;
    else past.idle++;
    past.at = now;
    past.action = actionCount;
    pastOf.set(target, past);
    if (past.idle || past.batches >= 4 || showsClock(target)) continue;
    restless = false;
    if (acting && touched.size < MAX_TOUCHED) touched.add(target);
  }
  if (acting) for (const record of records) if (!pastOf.get(record.target)?.idle) noteMotion(record);
  if (!restless) {
    meaningful++;
    mutations++;
  }
  for (const wake of wakers) wake();
}

/** Must be called for a scroll of our own, of which the page hears only in the next frame. */
export function stir() {
  stirredAt = performance.now();
  rested = false;
}

/** Whether nothing can be moving: a script that moves something changes the page in each frame. */
export function isAtRest() {
  changeCount();
  const still = rested || performance.now() - stirredAt > RESTING_MS;
  return (
    still &&
    scrollPositions() === positionsSeen &&
    !allAnimations().some((animation) => animation.playState === "running")
  );
}

function noteChange() {
  changes++;
  meaningful++;
}

function noteInvalid({ target }: Event) {
  const field = target as HTMLInputElement;
  if (acting && invalidFields.size < 10) invalidFields.add(field);
}

export function watchRoot(root: Document | ShadowRoot) {
  if (watched.has(root)) return;
  watched.add(root);
  gained = true;
  stir();
  observer.observe(root, OBSERVED);
  for (const note of [noteScroll, stir]) root.addEventListener("scroll", note, { capture: true, passive: true });
  root.addEventListener("invalid", noteInvalid, { capture: true, passive: true });
  for (const type of CHANGE_EVENTS) root.addEventListener(type, noteChange, { capture: true, passive: true });
}

export function changeCount() {
  watchRoot(document);
  noteMutations(observer.takeRecords());
  return changes;
}

/** Whether the page has gained elements since this was last asked. */
export function takeGained() {
  changeCount();
  const answer = gained;
  gained = false;
  return answer;
}

export function markupChangeCount() {
  changeCount();
  return markupChanges;
}

export function mutationCount() {
  changeCount();
  return mutations;
}

export function meaningfulCount() {
  changeCount();
  return meaningful;
}

/** A document does not list the animations within its shadow roots. */
function allAnimations() {
  for (const root of watched) if (!root.isConnected) watched.delete(root);
  return [...watched].flatMap((root) => root.getAnimations());
}

/** Whether the latest action changed anything within these nodes. */
export function actionTouched(roots: Set<Node>) {
  if (!roots.size) return false;
  for (const node of touched) {
    let around = node instanceof Element || node instanceof Text ? node : null;
    while (around && !roots.has(around)) around = flatParentOf(around);
    if (around) return true;
  }
  return false;
}

/** Starts attributing what happens to an action. */
export function beginAction() {
  changeCount();
  acting = true;
  actionCount++;
  invalidFields.clear();
  touched.clear();
  forgetErrors();
  watchPrompts();
  forgetMotion();
  motionLeft = MOTION_MS;
  selectedBefore = selectedText();
  signsBefore = signs();
  meaningfulBefore = meaningful;
  earlierAnimations = new Set(allAnimations());
  beginTimers();
  pageAskedForIdleTime();
  return activity();
}

export function isActing() {
  return acting;
}

export function endAction() {
  acting = false;
  endTimers();
  unwatchPrompts();
  forgetMotion();
  earlierAnimations.clear();
}

/** How long until the animations that the action started have finished showing or hiding content. */
function animationsLeft() {
  let left = 0;
  for (const animation of allAnimations()) {
    const effect = animation.effect;
    if (earlierAnimations.has(animation) || animation.playState !== "running") continue;
    if (!(effect instanceof KeyframeEffect) || effect.pseudoElement || !hasContent(effect.target)) continue;
    if (!effect.getKeyframes().some((frame) => Object.keys(frame).some((name) => REVEALING.test(name)))) continue;
    const rest = Number(effect.getComputedTiming().endTime) - Number(animation.currentTime);
    if (Number.isFinite(rest)) left = Math.max(left, rest);
  }
  return Math.ceil(left);
}

/** What is selected in the page's text. A field's selection may be of a secret. */
function selectedText() {
  const selection = getSelection();
  if (selection?.type !== "Range" || focusedElement()?.matches("input, textarea")) return "";
  return String(selection).slice(0, MAX_SELECTED).toWellFormed();
}

function activity() {
  const selectedNow = selectedText();
  const selected = selectedNow === selectedBefore ? "" : selectedNow;
  const errors = errorsOfAction();
  const invalid = [...invalidFields]
    .filter((field) => field.isConnected && field.matches(":invalid"))
    .map((field) => ({ id: idOf(field), message: field.validationMessage ?? "" }));
  return {
    changes: changeCount(),
    meaningful,
    timers: actionTimers().count,
    animationMs: animationsLeft(),
    invalid,
    selected,
    errors,
  };
}

async function activityWithPrompts() {
  const prompts = await openPrompts();
  return { ...activity(), prompts };
}

/** Gives the page a frame and a task in which to react. */
export async function moment() {
  firstPaint(); // so that the first action on a new page need not wait for it
  changeCount();
  const before = stirredAt;
  await nextFrame();
  await nextTask();
  rested = stirredAt === before;
  positionsSeen = scrollPositions();
}

/** Waits while the page renders in a chain of short tasks, which sets no timer. It tells whether it did. */
async function slicesEnded() {
  const end = performance.now() + RENDERING_MS;
  let slices = 0;
  for (let drawing = 0; drawing < FRAME_ROUNDS && performance.now() < end; slices++) {
    const frames = frameCount();
    if ((await nextTurn()) < SHORTEST_SLICE_MS) break;
    drawing = frameCount() > frames ? drawing + 1 : 0; // a heavy animation keeps the browser as busy, and never ends
  }
  return slices > 1;
}

/** Waits while the page works through a chain of timers without a delay, as the promises of older libraries are. It tells whether it did. */
async function timerChainEnded() {
  const end = performance.now() + RENDERING_MS;
  const first = actionTimers().instant;
  for (let before = 1, now = first; now > before && performance.now() < end; now = actionTimers().instant) {
    before = now;
    await new Promise<void>((resolve) => after(resolve, SHORTEST_DELAY_MS + 1));
  }
  return actionTimers().instant > first;
}

/** Waits while the page builds itself in the browser's idle time. */
async function idleWorkEnded() {
  const end = performance.now() + RENDERING_MS;
  const content = () => `${document.getElementsByTagName("*").length} ${document.body?.textContent}`;
  for (let fruitless = 0; fruitless < IDLE_ROUNDS && performance.now() < end && pageAskedForIdleTime(); ) {
    const before = content();
    await idle(end - performance.now());
    await moment();
    fruitless = content() === before ? fruitless + 1 : 0;
  }
}

/**
 * Is moment for a new document. One that is still blank may be rendering in small tasks, which leave no timer to count.
 * @returns in how many ms each of the timers that the page has set is due
 */
export async function firstMoment() {
  // The main observer would take all that the page builds now for restless.
  const styles = new MutationObserver((records) => {
    for (const { target } of records) noteRestyle(target);
  });
  styles.observe(document, { subtree: true, attributeFilter: ["style"] });
  let frames = frameCount();
  await moment();
  await slicesEnded();
  await idleWorkEnded();
  for (let round = 0; round < FRAME_ROUNDS && frames !== frameCount(); round++) {
    frames = frameCount();
    await moment();
  }
  const blank = document.getElementsByTagName("*").length < SHELL_ELEMENTS && !document.body?.innerText?.trim();
  if (blank && document.scripts.length) await idle(RENDERING_MS);
  await motionEnded();
  for (const end = performance.now() + motionLeft; performance.now() < end && allAnimations().some(isFading); )
    await nextFrame();
  styles.disconnect();
  return actionTimers().due.map(Math.ceil);
}

/** Waits while a script slides or scrolls something, or prepares a popup. A script's frame can miss one of ours. */
async function motionEnded() {
  const began = performance.now();
  const spent = () => performance.now() - began;
  const entering = () => MOTION_MS - motionLeft + spent() < ENTERING_MS && isEntering();
  for (let frames = 0, grace = 0; spent() < motionLeft; frames++) {
    if (acting) changeCount();
    if (takeMotion()) grace = frames ? 2 : 1;
    if (grace-- <= 0 && !entering()) break;
    await nextFrame();
  }
  motionLeft -= spent();
}

export function isSettled() {
  return actionTimers().count === 0 && animationsLeft() === 0;
}

/** Lets the page do what it has put off until the browser is idle, and tells whether there was any such thing. */
async function idleCallbacksRan() {
  changeCount();
  // Giving up on a page that is as it was would say "No change" of one that is only busy.
  const end = performance.now() + (meaningful === meaningfulBefore ? RENDERING_MS : IDLE_MS);
  let rounds = 0;
  for (; rounds < IDLE_ROUNDS && pageAskedForIdleTime(); rounds++) await idle(end - performance.now());
  return rounds > 0;
}

/** What shows that a page has taken any notice of an action. */
const signs = () => `${stirredAt} ${frameCount()} ${scrollPositions()}`;

/** @param ofText whether the action only put text in a field. If the page then takes no notice, a frame would bring nothing. */
export async function reaction(ofText = false) {
  if (ofText) {
    await nextTask();
    await idleCallbacksRan();
    changeCount();
    if (signs() === signsBefore && isSettled()) return activityWithPrompts();
  }
  const frames = frameCount();
  await moment();
  if (await slicesEnded()) await moment();
  if (await timerChainEnded()) await moment();
  // A page that asks for a frame within a frame has put something off until then.
  if ((await idleCallbacksRan()) || frameCount() > frames) await moment();
  await motionEnded();
  return activityWithPrompts();
}

function changeOrTimeout(since: number, ms: number) {
  return new Promise((resolve) => {
    const finish = () => {
      wakers.delete(check);
      cancel();
      resolve(0);
    };
    const check = () => {
      if (meaningful > since) finish();
    };
    const cancel = after(finish, ms);
    changeCount();
    wakers.add(check);
    check();
  });
}

/** Waits for at most ms until the count of meaningful changes has passed since. */
export async function awaitChange(since: number, ms: number) {
  await changeOrTimeout(since, ms);
  return activityWithPrompts();
}

/**
 * Is awaitChange for as long as the action's timers give a reason.
 * @param patient whether any timer does, or only one that is due in time. A page that waits for a socket or a worker often sets a long one.
 */
export async function awaitTimers(since: number, ms: number, patient: boolean) {
  const end = performance.now() + ms;
  for (let left = ms; left > 0 && meaningfulCount() <= since; left = end - performance.now()) {
    const { count, untimed, due } = actionTimers();
    const next = Math.min(...due);
    if (next <= left) await changeOrTimeout(since, next + 1);
    else if (untimed || (patient && count)) await changeOrTimeout(since, left);
    else if (pageAskedForIdleTime()) await idle(left);
    else break;
    if (meaningful <= since && performance.now() < end) await moment();
  }
  // A timer may slide open what the action has moved before, which no longer counts as a change.
  if (meaningful <= since) await motionEnded();
  return activityWithPrompts();
}
