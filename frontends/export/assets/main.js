// The page, once ludc has been put behind it.
import "./standalone.js";
import "../../page/assets/app.js";
