import { AllCommunityModule, createGrid, ModuleRegistry } from "ag-grid-community";
import { makeOrders } from "./data.js";

ModuleRegistry.registerModules([AllCommunityModule]);

window.grid = createGrid(document.getElementById("app"), {
  rowData: makeOrders(1000),
  rowSelection: { mode: "multiRow" },
  defaultColDef: { flex: 1, filter: true },
  columnDefs: [
    { field: "id", headerName: "Order" },
    { headerName: "Buyer", children: [{ field: "customer" }, { field: "town" }] },
    { field: "flavour" },
    { field: "cups", editable: true },
    { field: "paid", editable: true },
  ],
});
