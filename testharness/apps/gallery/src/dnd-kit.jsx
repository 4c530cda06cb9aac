import { closestCenter, DndContext, KeyboardSensor, PointerSensor, useSensor, useSensors } from "@dnd-kit/core";
import {
  arrayMove,
  SortableContext,
  sortableKeyboardCoordinates,
  useSortable,
  verticalListSortingStrategy,
} from "@dnd-kit/sortable";
import { CSS } from "@dnd-kit/utilities";
import { mount, useExposedState } from "./react.js";

function Task({ title }) {
  const { attributes, listeners, setNodeRef, transform, transition } = useSortable({ id: title });
  const style = { transform: CSS.Transform.toString(transform), transition, cursor: "grab" };
  return (
    <li ref={setNodeRef} style={style} {...attributes} {...listeners}>
      {title}
    </li>
  );
}

// activationConstraint says what starts a drag: a distance moved, or a time held.
function Checklist({ name, title, initial, activationConstraint }) {
  const [tasks, setTasks] = useExposedState(name, initial);
  const sensors = useSensors(
    useSensor(PointerSensor, { activationConstraint }),
    useSensor(KeyboardSensor, { coordinateGetter: sortableKeyboardCoordinates }),
  );
  const drop = ({ active, over }) => {
    if (over) setTasks(arrayMove(tasks, tasks.indexOf(active.id), tasks.indexOf(over.id)));
  };
  return (
    <DndContext sensors={sensors} collisionDetection={closestCenter} onDragEnd={drop}>
      <h2>{title}</h2>
      <SortableContext items={tasks} strategy={verticalListSortingStrategy}>
        <ul className="cards">
          {tasks.map((task) => (
            <Task key={task} title={task} />
          ))}
        </ul>
      </SortableContext>
    </DndContext>
  );
}

mount(
  <>
    <Checklist
      name="morning"
      title="Morning"
      initial={["Buy lemons", "Fetch ice", "Count the till", "Raise the sign"]}
      activationConstraint={{ distance: 5 }}
    />
    <Checklist
      name="evening"
      title="Evening (press and hold to move)"
      initial={["Wash the jugs", "Print the report", "Lock the stand"]}
      activationConstraint={{ delay: 250, tolerance: 5 }}
    />
  </>,
);
