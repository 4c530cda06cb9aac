import { DeleteOutlined, MoreOutlined, StarOutlined } from "@ant-design/icons";
import {
  Button,
  Col,
  Dropdown,
  Form,
  Input,
  InputNumber,
  Modal,
  Row,
  Select,
  Steps,
  Switch,
  Table,
  Tag,
  Tooltip,
  Tree,
} from "antd";
import { useState } from "react";
import "./antd.css";
import { asOptions, flavours, makeOrders, towns } from "./data.js";
import { mount, useExposedState } from "./react.js";

// Enough for the list to be virtual.
const depots = Array.from({ length: 200 }, (_, i) => `Depot ${i + 1}`);

function SupplierForm({ onSave }) {
  const [form] = Form.useForm();
  window.form = form;
  return (
    <Form
      form={form}
      labelCol={{ span: 6 }}
      initialValues={{ flavours: ["Mint"], crates: 12, organic: true }}
      onFinish={onSave}
    >
      <Form.Item name="company" label="Company" rules={[{ required: true, message: "Enter the company's name" }]}>
        <Input />
      </Form.Item>
      <Form.Item name="town" label="Town">
        <Select placeholder="Choose a town" options={asOptions(towns)} />
      </Form.Item>
      <Form.Item name="depot" label="Depot">
        <Select showSearch placeholder="Search the depots" options={asOptions(depots)} />
      </Form.Item>
      <Form.Item name="flavours" label="Flavours">
        <Select mode="multiple" options={asOptions(flavours)} />
      </Form.Item>
      <Form.Item name="crates" label="Crates">
        <InputNumber min={1} max={99} />
      </Form.Item>
      <Form.Item name="organic" label="Organic">
        <Switch />
      </Form.Item>
      <Form.Item label={null}>
        <Button type="primary" htmlType="submit">
          Save supplier
        </Button>
      </Form.Item>
    </Form>
  );
}

const branch = (title, children) => ({
  key: title,
  title,
  children: children.map((leaf) => ({ key: leaf, title: leaf })),
});
const regions = [branch("North", towns.slice(0, 3)), branch("South", towns.slice(3))];

function Regions() {
  const [expanded, setExpanded] = useExposedState("expanded", ["North"]);
  const [checked, setChecked] = useExposedState("checked", ["Fakefield"]);
  return (
    <Tree
      checkable
      aria-label="Regions"
      treeData={regions}
      expandedKeys={expanded}
      onExpand={setExpanded}
      checkedKeys={checked}
      onCheck={setChecked}
    />
  );
}

function Orders() {
  const [orders, setOrders] = useExposedState("orders", makeOrders(42));
  const [page, setPage] = useExposedState("page", 1);
  const [selected, setSelected] = useExposedState("selected", []);
  const [toDelete, setToDelete] = useState(null);
  const update = (id, change) => setOrders(orders.map((order) => (order.id === id ? { ...order, ...change } : order)));
  const confirmDelete = () => {
    setOrders(orders.filter((order) => order.id !== toDelete));
    setToDelete(null);
  };
  const note = (order) => (
    <>
      The discount of <b>1,250</b> dollars was <b>not</b> approved by the manager of the stand in {order.town}
    </>
  );
  const actions = ({ id, starred }) => (
    <span className="row-actions">
      <Tooltip title="Star">
        <Button
          size="small"
          type={starred ? "primary" : "text"}
          icon={<StarOutlined />}
          onClick={() => update(id, { starred: !starred })}
        />
      </Tooltip>
      <Button size="small" type="text" icon={<DeleteOutlined />} onClick={() => setToDelete(id)} />
      <Dropdown
        trigger={["click"]}
        menu={{
          items: [
            { key: "paid", label: "Mark as paid" },
            { key: "due", label: "Mark as due" },
          ],
          onClick: ({ key }) => update(id, { paid: key === "paid" }),
        }}
      >
        <Button size="small" type="text" icon={<MoreOutlined />} />
      </Dropdown>
    </span>
  );
  const columns = [
    { title: "Order", dataIndex: "id", width: 80 },
    { title: "Customer", dataIndex: "customer", width: 170 },
    { title: "Cups", dataIndex: "cups", width: 90, sorter: (a, b) => a.cups - b.cups },
    {
      title: "Status",
      dataIndex: "paid",
      width: 90,
      render: (paid) => <Tag color={paid ? "green" : "orange"}>{paid ? "Paid" : "Due"}</Tag>,
    },
    { title: "Note", key: "note", ellipsis: true, render: note },
    { title: "Actions", key: "actions", width: 110, render: actions },
  ];
  return (
    <>
      <Table
        size="small"
        rowKey="id"
        columns={columns}
        dataSource={orders}
        rowSelection={{ selectedRowKeys: selected, onChange: setSelected }}
        pagination={{ current: page, pageSize: 5, onChange: setPage }}
      />
      <Modal
        title={`Delete order ${toDelete}?`}
        open={toDelete !== null}
        okText="Delete it"
        onOk={confirmDelete}
        onCancel={() => setToDelete(null)}
      >
        The supplier keeps the deposit.
      </Modal>
    </>
  );
}

function App() {
  const [saved, setSaved] = useExposedState("saved", null);
  return (
    <>
      <Steps current={saved ? 2 : 1} items={[{ title: "Account" }, { title: "Details" }, { title: "Review" }]} />
      <Row gutter={48} style={{ marginTop: 24 }}>
        <Col span={14}>
          <SupplierForm onSave={setSaved} />
        </Col>
        <Col span={10}>
          <Regions />
        </Col>
      </Row>
      <Orders />
    </>
  );
}

mount(<App />);
