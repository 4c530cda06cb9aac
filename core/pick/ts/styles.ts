// The computed styles that say most about how an element looks.

import { boxOf, elementOf } from "./probe.ts";

const ALWAYS = ["display", "color", "font-size", "font-weight", "font-family"];
const IF_SET = `position z-index flex-direction justify-content align-items grid-template-columns gap margin padding
  border border-radius background-color box-shadow line-height text-align overflow opacity transform`.split(/\s+/);
const UNSET = /^(static|auto|row|normal|none|0px|0px none .*|rgba\(0, 0, 0, 0\)|start|visible)$/;
const MAX_VALUE = 80;

const hex = (channel: string) => Number(channel).toString(16).padStart(2, "0");
const shorten = (value: string) =>
  value.replace(/rgb\((\d+), (\d+), (\d+)\)/g, (_, r, g, b) => `#${hex(r)}${hex(g)}${hex(b)}`);

/** Declarations as CSS has them, without those that say nothing. */
export function mainStyles(id: number) {
  const element = elementOf(id);
  const style = getComputedStyle(element);
  const isSet = (name: string) => {
    const value = style.getPropertyValue(name);
    return value !== "" && (name === "opacity" ? value !== "1" : !UNSET.test(value));
  };
  const declarations = [...ALWAYS, ...IF_SET.filter(isSet)].map((name) => {
    const value = shorten(style.getPropertyValue(name));
    return `${name}: ${value.length > MAX_VALUE ? `${value.slice(0, MAX_VALUE)}…` : value}`.toWellFormed();
  });
  const { width, height } = boxOf(element);
  return { width: Math.round(width), height: Math.round(height), declarations };
}
