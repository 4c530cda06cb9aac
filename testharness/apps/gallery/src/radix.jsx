import { Accordion, Dialog, DropdownMenu, Select, Slider, Switch, Tooltip } from "radix-ui";
import { towns } from "./data.js";
import "./radix.css";
import { mount, useExposedState } from "./react.js";

function Town() {
  const [town, setTown] = useExposedState("town", "Fakefield");
  return (
    <div className="setting">
      <label htmlFor="town">Town</label>
      <Select.Root value={town} onValueChange={setTown}>
        <Select.Trigger id="town">
          <Select.Value /> <Select.Icon />
        </Select.Trigger>
        <Select.Portal>
          <Select.Content className="popup" position="popper">
            <Select.Viewport>
              {towns.map((name) => (
                <Select.Item key={name} value={name} className="item">
                  <Select.ItemText>{name}</Select.ItemText> <Select.ItemIndicator>✓</Select.ItemIndicator>
                </Select.Item>
              ))}
            </Select.Viewport>
          </Select.Content>
        </Select.Portal>
      </Select.Root>
    </div>
  );
}

function Sweetness() {
  const [sweetness, setSweetness] = useExposedState("sweetness", 40);
  return (
    <div className="setting">
      Sweetness
      <Slider.Root className="slider" step={5} value={[sweetness]} onValueChange={([value]) => setSweetness(value)}>
        <Slider.Track className="track">
          <Slider.Range className="range" />
        </Slider.Track>
        <Slider.Thumb className="thumb" aria-label="Sweetness" />
      </Slider.Root>
      {sweetness}%
    </div>
  );
}

function Sundays() {
  const [sundays, setSundays] = useExposedState("sundays", false);
  return (
    <div className="setting">
      <label htmlFor="sundays">Open on Sundays</label>
      <Switch.Root id="sundays" className="switch" checked={sundays} onCheckedChange={setSundays}>
        <Switch.Thumb className="thumb" />
      </Switch.Root>
      <Tooltip.Provider delayDuration={100}>
        <Tooltip.Root>
          <Tooltip.Trigger aria-label="About Sundays">?</Tooltip.Trigger>
          <Tooltip.Portal>
            <Tooltip.Content className="popup" side="right">
              Sundays need a permit from the town.
            </Tooltip.Content>
          </Tooltip.Portal>
        </Tooltip.Root>
      </Tooltip.Provider>
    </div>
  );
}

function Actions() {
  const [listed, setListed] = useExposedState("listed", true);
  const [format, setFormat] = useExposedState("format", null);
  return (
    <div className="setting">
      <DropdownMenu.Root>
        <DropdownMenu.Trigger>More actions</DropdownMenu.Trigger>
        <DropdownMenu.Portal>
          <DropdownMenu.Content className="popup" align="start">
            <DropdownMenu.CheckboxItem className="item" checked={listed} onCheckedChange={setListed}>
              Show on the map <DropdownMenu.ItemIndicator>✓</DropdownMenu.ItemIndicator>
            </DropdownMenu.CheckboxItem>
            <DropdownMenu.Sub>
              <DropdownMenu.SubTrigger className="item">Export as</DropdownMenu.SubTrigger>
              <DropdownMenu.Portal>
                <DropdownMenu.SubContent className="popup">
                  {["CSV", "PDF"].map((name) => (
                    <DropdownMenu.Item key={name} className="item" onSelect={() => setFormat(name)}>
                      {name}
                    </DropdownMenu.Item>
                  ))}
                </DropdownMenu.SubContent>
              </DropdownMenu.Portal>
            </DropdownMenu.Sub>
            <DropdownMenu.Item className="item" disabled>
              Close the stand
            </DropdownMenu.Item>
          </DropdownMenu.Content>
        </DropdownMenu.Portal>
      </DropdownMenu.Root>
      {format && <output>Exports are now {format}.</output>}
    </div>
  );
}

function Name() {
  const [name, setName] = useExposedState("name", "Example Park");
  return (
    <div className="setting">
      <span>
        Name: <b>{name}</b>
      </span>
      <Dialog.Root>
        <Dialog.Trigger>Rename</Dialog.Trigger>
        <Dialog.Portal>
          <Dialog.Overlay className="overlay" />
          <Dialog.Content className="popup dialog">
            <Dialog.Title>Rename the stand</Dialog.Title>
            <Dialog.Description>Old receipts keep the old name.</Dialog.Description>
            <label>
              New name <input value={name} onChange={(event) => setName(event.target.value)} />
            </label>{" "}
            <Dialog.Close>Done</Dialog.Close>
          </Dialog.Content>
        </Dialog.Portal>
      </Dialog.Root>
    </div>
  );
}

const answers = {
  "Who may give refunds?": "Only managers, and up to 200 dollars a day.",
  "What if it rains?": "Close the stand, and keep the lemons cool.",
};

function Questions() {
  const [question, setQuestion] = useExposedState("question", "");
  return (
    <Accordion.Root type="single" collapsible value={question} onValueChange={setQuestion}>
      {Object.entries(answers).map(([title, answer]) => (
        <Accordion.Item key={title} value={title}>
          <Accordion.Header>
            <Accordion.Trigger>{title}</Accordion.Trigger>
          </Accordion.Header>
          <Accordion.Content>{answer}</Accordion.Content>
        </Accordion.Item>
      ))}
    </Accordion.Root>
  );
}

mount(
  <>
    <Name />
    <Town />
    <Sweetness />
    <Sundays />
    <Actions />
    <h2>Questions</h2>
    <Questions />
  </>,
);
