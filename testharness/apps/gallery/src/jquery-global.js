import jQuery from "jquery";

// jQuery UI looks for this as it loads. Tests read the widgets through it.
window.jQuery = jQuery;
