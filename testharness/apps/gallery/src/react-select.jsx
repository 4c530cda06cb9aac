import Select from "react-select";
import { asOptions, flavours, people } from "./data.js";
import { mount, useExposedState } from "./react.js";

function Field({ name, label, choices, initial = null, ...settings }) {
  const [value, setValue] = useExposedState(name, initial);
  return (
    <div style={{ width: 420, marginBottom: 24 }}>
      <label htmlFor={name}>{label}</label>
      <Select inputId={name} options={asOptions(choices)} value={value} onChange={setValue} {...settings} />
    </div>
  );
}

mount(
  <>
    <Field name="author" label="Author" choices={people} isClearable />
    <Field name="flavours" label="Flavours" choices={flavours} initial={asOptions(["Mint", "Ginger"])} isMulti />
    <Field
      name="size"
      label="Size"
      choices={["Small", "Medium", "Large"]}
      initial={asOptions(["Small"])[0]}
      isSearchable={false}
    />
  </>,
);
