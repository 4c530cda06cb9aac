import {
  Alert,
  Autocomplete,
  Button,
  Checkbox,
  Chip,
  Dialog,
  DialogActions,
  DialogContent,
  DialogContentText,
  DialogTitle,
  FormControlLabel,
  IconButton,
  Menu,
  MenuItem,
  Radio,
  RadioGroup,
  Rating,
  Slider,
  Stack,
  SvgIcon,
  Switch,
  Tab,
  Table,
  TableBody,
  TableCell,
  TableHead,
  TablePagination,
  TableRow,
  Tabs,
  TextField,
} from "@mui/material";
import { RichTreeView } from "@mui/x-tree-view/RichTreeView";
import { useState } from "react";
import { flavours, makeOrders, towns } from "./data.js";
import { mount, useExposedState } from "./react.js";

function OrderForm() {
  const [order, setOrder] = useExposedState("order", {
    customer: "Fay Kename",
    flavour: "Classic",
    town: null,
    extras: ["Ice"],
    size: "small",
    cups: 40,
    rating: 3,
    express: false,
    terms: false,
  });
  const [saved, setSaved] = useExposedState("saved", null);
  // Most MUI controls pass their value after the event. Text fields pass only the event.
  const keep = (name) => (_, value) => setOrder({ ...order, [name]: value });
  const keepText = (name) => (event) => setOrder({ ...order, [name]: event.target.value });
  return (
    <Stack spacing={2} sx={{ width: 420 }}>
      <TextField
        label="Customer"
        required
        helperText="As on the invoice"
        value={order.customer}
        onChange={keepText("customer")}
      />
      <TextField label="Flavour" select value={order.flavour} onChange={keepText("flavour")}>
        {flavours.map((flavour) => (
          <MenuItem key={flavour} value={flavour}>
            {flavour}
          </MenuItem>
        ))}
      </TextField>
      <Autocomplete
        options={towns}
        value={order.town}
        onChange={keep("town")}
        renderInput={(field) => <TextField {...field} label="Town" />}
      />
      <Autocomplete
        multiple
        options={["Ice", "Straws", "Lids", "Napkins"]}
        value={order.extras}
        onChange={keep("extras")}
        renderInput={(field) => <TextField {...field} label="Extras" />}
      />
      <RadioGroup row aria-label="Size" value={order.size} onChange={keep("size")}>
        <FormControlLabel value="small" control={<Radio />} label="Small" />
        <FormControlLabel value="large" control={<Radio />} label="Large" />
      </RadioGroup>
      <Slider aria-label="Cups" step={10} marks valueLabelDisplay="auto" value={order.cups} onChange={keep("cups")} />
      <Rating name="rating" value={order.rating} onChange={keep("rating")} />
      <FormControlLabel
        control={<Switch checked={order.express} onChange={keep("express")} />}
        label="Express delivery"
      />
      <FormControlLabel
        control={<Checkbox checked={order.terms} onChange={keep("terms")} />}
        label="I accept the terms"
      />
      <Button variant="contained" onClick={() => setSaved(order)}>
        Place order
      </Button>
      {saved && <Alert>The order for {saved.customer} was placed.</Alert>}
    </Stack>
  );
}

function OrderMenu({ order, onPay, onDelete }) {
  const [anchor, setAnchor] = useState(null);
  const closeAnd = (action) => () => {
    setAnchor(null);
    action();
  };
  return (
    <>
      <IconButton
        aria-label={`Actions for ${order.id}`}
        aria-haspopup="menu"
        onClick={(event) => setAnchor(event.currentTarget)}
      >
        <SvgIcon>
          {[6, 12, 18].map((y) => (
            <circle key={y} cx="12" cy={y} r="2" />
          ))}
        </SvgIcon>
      </IconButton>
      <Menu anchorEl={anchor} open={anchor !== null} onClose={() => setAnchor(null)}>
        <MenuItem disabled={order.paid} onClick={closeAnd(onPay)}>
          Mark as paid
        </MenuItem>
        <MenuItem onClick={closeAnd(onDelete)}>Delete</MenuItem>
      </Menu>
    </>
  );
}

function OrderTable() {
  const [orders, setOrders] = useExposedState("orders", makeOrders(23));
  const [page, setPage] = useExposedState("page", 0);
  const [toDelete, setToDelete] = useState(null);
  const pay = (id) => setOrders(orders.map((order) => (order.id === id ? { ...order, paid: true } : order)));
  const confirmDelete = () => {
    setOrders(orders.filter((order) => order.id !== toDelete));
    setToDelete(null);
  };
  return (
    <>
      <Table size="small" aria-label="Orders">
        <TableHead>
          <TableRow>
            {["Order", "Customer", "Town", "Cups", "Status", "Actions"].map((title) => (
              <TableCell key={title}>{title}</TableCell>
            ))}
          </TableRow>
        </TableHead>
        <TableBody>
          {orders.slice(page * 10, page * 10 + 10).map((order) => (
            <TableRow key={order.id} hover>
              <TableCell>{order.id}</TableCell>
              <TableCell>{order.customer}</TableCell>
              <TableCell>{order.town}</TableCell>
              <TableCell>{order.cups}</TableCell>
              <TableCell>
                <Chip size="small" label={order.paid ? "Paid" : "Due"} color={order.paid ? "success" : "warning"} />
              </TableCell>
              <TableCell>
                <OrderMenu order={order} onPay={() => pay(order.id)} onDelete={() => setToDelete(order.id)} />
              </TableCell>
            </TableRow>
          ))}
        </TableBody>
      </Table>
      <TablePagination
        component="div"
        count={orders.length}
        page={page}
        rowsPerPage={10}
        rowsPerPageOptions={[10]}
        onPageChange={(_, next) => setPage(next)}
      />
      <Dialog open={toDelete !== null} onClose={() => setToDelete(null)}>
        <DialogTitle>Delete order {toDelete}?</DialogTitle>
        <DialogContent>
          <DialogContentText>
            The customer is <b>not</b> told.
          </DialogContentText>
        </DialogContent>
        <DialogActions>
          <Button onClick={() => setToDelete(null)}>Keep it</Button>
          <Button color="error" onClick={confirmDelete}>
            Delete it
          </Button>
        </DialogActions>
      </Dialog>
    </>
  );
}

const leaves = (labels) => labels.map((label) => ({ id: label, label }));
const catalogue = [
  { id: "Drinks", label: "Drinks", children: leaves(flavours) },
  { id: "Supplies", label: "Supplies", children: leaves(["Cups", "Lids", "Straws"]) },
];

function Catalogue() {
  const [expanded, setExpanded] = useExposedState("expanded", ["Drinks"]);
  const [selected, setSelected] = useExposedState("selected", null);
  return (
    <RichTreeView
      aria-label="Catalogue"
      items={catalogue}
      expandedItems={expanded}
      onExpandedItemsChange={(_, ids) => setExpanded(ids)}
      selectedItems={selected}
      onSelectedItemsChange={(_, id) => setSelected(id)}
    />
  );
}

const panels = { "New order": <OrderForm />, History: <OrderTable />, Catalogue: <Catalogue /> };

function App() {
  const [tab, setTab] = useExposedState("tab", "New order");
  return (
    <>
      <Tabs value={tab} onChange={(_, name) => setTab(name)} sx={{ mb: 3 }}>
        {Object.keys(panels).map((name) => (
          <Tab key={name} value={name} label={name} />
        ))}
      </Tabs>
      <div role="tabpanel" aria-label={tab}>
        {panels[tab]}
      </div>
    </>
  );
}

mount(<App />);
