import { Stack } from "@mui/material";
import { DateField, DatePicker, LocalizationProvider, TimePicker } from "@mui/x-date-pickers";
import { AdapterDayjs } from "@mui/x-date-pickers/AdapterDayjs";
import dayjs from "dayjs";
import { mount, useExposedState } from "./react.js";

function App() {
  const [due, setDue] = useExposedState("due", dayjs("2031-03-04"));
  const [delivery, setDelivery] = useExposedState("delivery", dayjs("2031-06-20"));
  const [time, setTime] = useExposedState("time", dayjs("2031-06-20T09:30"));
  const [returned, setReturned] = useExposedState("returned", null);
  return (
    <LocalizationProvider dateAdapter={AdapterDayjs}>
      <Stack spacing={3} sx={{ width: 320 }}>
        <DateField label="Payment due" value={due} onChange={setDue} />
        <DatePicker label="Delivery day" value={delivery} onChange={setDelivery} />
        <TimePicker label="Delivery time" value={time} onChange={setTime} />
        <DatePicker label="Crates returned" value={returned} onChange={setReturned} />
      </Stack>
    </LocalizationProvider>
  );
}

mount(<App />);
