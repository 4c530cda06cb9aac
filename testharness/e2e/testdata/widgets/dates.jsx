import { AdapterDayjs } from "@mui/x-date-pickers/AdapterDayjs";
import { DateField } from "@mui/x-date-pickers/DateField";
import { LocalizationProvider } from "@mui/x-date-pickers/LocalizationProvider";
import dayjs from "dayjs";
import { createRoot } from "react-dom/client";

const keep = (value) => {
  window.day = value?.format("YYYY-MM-DD");
};

createRoot(document.body.appendChild(document.createElement("div"))).render(
  <LocalizationProvider dateAdapter={AdapterDayjs}>
    <DateField label="Due" defaultValue={dayjs("2031-03-04")} onChange={keep} />
  </LocalizationProvider>,
);
