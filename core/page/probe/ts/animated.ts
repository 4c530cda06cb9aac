// What running animations say about their elements.

export interface Animated {
  /** It turns without end, as the signs for loading do. */
  spinning?: boolean;
  /** The colours that transitions are on their way to. The computed style still has the old ones, or a mix. */
  color?: string;
  backgroundColor?: string;
  borderLeftColor?: string;
}

export function animatedElements() {
  const all = new Map<Element | null, Animated>();
  for (const animation of document.getAnimations()) {
    const effect = animation.effect;
    if (animation.playState !== "running" || !(effect instanceof KeyframeEffect)) continue;
    const frames = effect.getKeyframes();
    const animated = all.get(effect.target) ?? {};
    if (effect.getTiming().iterations === Number.POSITIVE_INFINITY) {
      animated.spinning ||= frames.some((frame) => frame.rotate || String(frame.transform).includes("rotate"));
    } else if (animation instanceof CSSTransition && !effect.pseudoElement) {
      for (const name of ["color", "backgroundColor", "borderLeftColor"] as const) {
        const end = frames.at(-1)?.[name];
        if (typeof end === "string" && end !== "currentcolor") animated[name] = end;
      }
    }
    all.set(effect.target, animated);
  }
  return all;
}
