import $ from "jquery";
import "./jquery-global.js";
import "jquery-ui/dist/jquery-ui.js";
import "jquery-ui/dist/themes/base/jquery-ui.css";
import { towns } from "./data.js";

const showCups = (_, { value }) => $("#cups-shown").text(value);

$("#town").autocomplete({ source: towns });
$("#day").datepicker();
$("#cups").slider({ value: 200, max: 500, step: 50, slide: showCups, change: showCups });
$("#flavours").sortable();
$("#terms").accordion({ heightStyle: "content" });
