// Tests name lines of this file and of shop.css. Its faults are there on purpose.

import { useEffect, useState } from "react";

interface Order {
  id: number;
  item: string;
  cups: number;
}

function Checkout() {
  function checkOut() {
    throw new Error("The cart is empty");
  }
  return (
    <button type="button" id="checkout" className="button primary" onClick={checkOut}>
      Check out
    </button>
  );
}

function OrderRow({ order }: { order: Order }) {
  return (
    <li className="order">
      {order.cups} × {order.item}
    </li>
  );
}

function Orders() {
  const [orders, setOrders] = useState<Order[]>();
  const [failed, setFailed] = useState(false);
  useEffect(() => {
    fetch("/api/orders")
      .then((response) => (response.ok ? response.json() : Promise.reject(response.status)))
      .then(setOrders, () => setFailed(true));
  }, []);
  if (failed) return <p role="alert">The orders could not be loaded</p>;
  if (!orders) return <p>Loading orders</p>;
  return (
    <ul id="orders">
      {orders.map((order) => (
        <OrderRow key={order.id} order={order} />
      ))}
    </ul>
  );
}

function Note() {
  const [note, setNote] = useState("");
  const [status, setStatus] = useState("");
  async function save() {
    const headers = { "Content-Type": "application/json" };
    const response = await fetch("/api/save", { method: "POST", headers, body: JSON.stringify({ note }) });
    if (!response.ok) console.error("Saving failed with", response.status);
    setStatus(response.ok ? "Saved" : "Not saved");
  }
  return (
    <p>
      <input id="note" value={note} onChange={(event) => setNote(event.target.value)} />
      <button type="button" id="save" className="button" onClick={save}>
        Save
      </button>
      <output id="status">{status}</output>
    </p>
  );
}

function addUpSales() {
  const until = performance.now() + 250;
  while (performance.now() < until);
}

function Report({ onDone }: { onDone: () => void }) {
  function buildReport() {
    addUpSales();
    // A shift within half a second of input is not counted.
    setTimeout(onDone, 700);
  }
  return (
    <button type="button" id="report" className="button" onClick={buildReport}>
      Build report
    </button>
  );
}

export function App() {
  const [reported, setReported] = useState(false);
  return (
    <main>
      {reported && <p id="sales">Seven cups sold today</p>}
      <h1>Lemonade shop</h1>
      <div className="banner">Free ice with every second cup</div>
      <Orders />
      <Note />
      <Checkout />
      <Report onDone={() => setReported(true)} />
      <p className="small-print">Prices include tax</p>
    </main>
  );
}
