// The options for this browser: its pairing, its label, and where agents' tabs go.

import { useId, useRef } from "preact/hooks";
import type { Settings } from "../core.gen.ts";
import type { Link } from "../messages.ts";
import { text } from "../text.ts";
import { act } from "./calls.ts";
import { LinkState, Pairing } from "./connection.tsx";
import { Switch, TextSetting } from "./controls.tsx";
import { Section } from "./parts.tsx";

const COLORS = ["grey", "blue", "red", "yellow", "green", "pink", "purple", "cyan", "orange"] as const;

const configure = (change: Partial<Settings>) => act("browser.configure", change);

function Unpair() {
  const id = useId();
  const dialog = useRef<HTMLDialogElement>(null);
  const close = () => dialog.current?.close();
  return (
    <>
      <button type="button" onClick={() => dialog.current?.showModal()}>
        {text("unpair")}
      </button>
      <dialog ref={dialog} aria-labelledby={id} aria-describedby={`${id}-note`}>
        <h3 id={id}>{text("unpairQuestion")}</h3>
        <p id={`${id}-note`}>{text("unpairNote")}</p>
        <div class="choices">
          <button type="button" onClick={close}>
            {text("cancel")}
          </button>
          <button type="button" class="primary" onClick={() => act("link.unpair").then(close)}>
            {text("unpair")}
          </button>
        </div>
      </dialog>
    </>
  );
}

export function Connection({ link, settings }: { link: Link; settings?: Settings }) {
  return (
    <Section title={text("connection")}>
      <div class="card">
        <div class="row setting">
          <LinkState link={link} />
          {!!link.port && <Unpair />}
        </div>
        <Pairing link={link} />
        {settings && (
          <TextSetting
            label={text("profile")}
            note={text("profileNote", settings.browserId)}
            value={settings.profile}
            maxLength={60}
            onChange={(profile) => configure({ profile })}
          />
        )}
      </div>
    </Section>
  );
}

export function AgentTabs({ settings }: { settings: Settings }) {
  const id = useId();
  return (
    <Section title={text("agentTabs")}>
      <div class="card">
        <TextSetting
          label={text("groupName")}
          value={settings.groupName}
          maxLength={30}
          onChange={(groupName) => configure({ groupName })}
        />
        <div class="row setting">
          <span id={id} class="grows">
            {text("groupColor")}
          </span>
          <div class="swatches" role="radiogroup" aria-labelledby={id}>
            {COLORS.map((color) => (
              <input
                key={color}
                type="radio"
                name="color"
                class={color}
                aria-label={text(`color_${color}`)}
                title={text(`color_${color}`)}
                checked={color === settings.groupColor}
                onChange={() => configure({ groupColor: color })}
              />
            ))}
          </div>
        </div>
        <Switch
          label={text("agentWindow")}
          note={text("agentWindowNote")}
          on={settings.agentWindow}
          onChange={(agentWindow) => configure({ agentWindow })}
        />
      </div>
    </Section>
  );
}
