import {
  Autocomplete,
  Button,
  Checkbox,
  Dialog,
  DialogActions,
  DialogTitle,
  FormControlLabel,
  MenuItem,
  Slider,
  Switch,
  TextField,
} from "@mui/material";
import { useState } from "react";
import { createRoot } from "react-dom/client";
import Select from "react-select";

const fruits = ["Apple", "Apricot", "Banana"].map((label) => ({ label, value: label }));

function Form() {
  const [form, setForm] = useState({
    name: "Old",
    code: "",
    day: "",
    size: "s",
    bio: "",
    plan: "Free",
    city: null,
    fruit: "",
    terms: false,
    dark: false,
    volume: 10,
  });
  const [asking, setAsking] = useState(false);
  const set = (key, value) => setForm((before) => ({ ...before, [key]: value }));
  const bind = (key) => ({ value: form[key], onChange: (e) => set(key, e.target.value) });
  const save = () => {
    window.saved = form;
    setAsking(false);
  };
  return (
    <div style={{ display: "grid", gap: 12, width: 400 }}>
      <TextField label="Name" {...bind("name")} />
      <input aria-label="Code" value={form.code} onChange={(e) => set("code", e.target.value.toUpperCase())} />
      <input aria-label="Frozen" value="ice" onChange={() => {}} />
      <input aria-label="Day" type="date" {...bind("day")} />
      <select aria-label="Size" {...bind("size")}>
        <option value="s">Small</option>
        <option value="l">Large</option>
      </select>
      <TextField label="Bio" multiline {...bind("bio")} />
      <TextField label="Plan" select {...bind("plan")}>
        <MenuItem value="Free">Free</MenuItem>
        <MenuItem value="Team">Team</MenuItem>
      </TextField>
      <Autocomplete
        options={["Oslo", "Osaka", "Porto"]}
        value={form.city}
        onChange={(_, city) => set("city", city)}
        renderInput={(params) => <TextField {...params} label="City" />}
      />
      <Select aria-label="Fruit" options={fruits} onChange={(fruit) => set("fruit", fruit.value)} />
      <FormControlLabel
        label="Terms"
        control={<Checkbox checked={form.terms} onChange={(_, on) => set("terms", on)} />}
      />
      <FormControlLabel label="Dark" control={<Switch checked={form.dark} onChange={(_, on) => set("dark", on)} />} />
      <Slider aria-label="Volume" value={form.volume} onChange={(_, volume) => set("volume", volume)} />
      <Button onClick={() => setAsking(true)}>Save</Button>
      <Dialog open={asking}>
        <DialogTitle>Save changes?</DialogTitle>
        <DialogActions>
          <Button onClick={save}>Confirm</Button>
        </DialogActions>
      </Dialog>
    </div>
  );
}

createRoot(document.body.appendChild(document.createElement("div"))).render(<Form />);
