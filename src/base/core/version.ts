/** The package's version. A test holds it equal to that of `package.json`. */
export const VERSION = "0.3.0";
