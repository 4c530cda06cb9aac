// Made-up content that several pages share.

export const towns = [
  "Exampleton",
  "East Sample",
  "Fakefield",
  "Mockbridge",
  "Mockford",
  "Placeholder Bay",
  "Testbury",
];

export const people = ["Tessa Testwell", "Milo Mockford", "Fay Kename", "Sam Pleton", "Zoë Müller-Fictive"];

export const flavours = ["Classic", "Mint", "Ginger", "Raspberry", "Lavender", "Salted lime"];

export const asOptions = (labels) => labels.map((label) => ({ label, value: label }));

// Always the same orders, numbered from 1001.
export const makeOrders = (count) =>
  Array.from({ length: count }, (_, i) => ({
    id: 1001 + i,
    customer: people[i % people.length],
    town: towns[i % towns.length],
    flavour: flavours[i % flavours.length],
    cups: ((i * 37) % 240) + 10,
    paid: i % 3 !== 0,
  }));

// A script that is longer than an editor draws at once.
export const priceScript = `// Prices in cents.
export function price(order) {
  if (order.cups > 100) {
    return { cents: order.cups * 200, note: "bulk (over 100)" };
  }
  return { cents: order.cups * 250 };
}

export const orders = [
${makeOrders(200)
  .map((order) => `  { id: ${order.id}, cups: ${order.cups} },`)
  .join("\n")}
];
`;
