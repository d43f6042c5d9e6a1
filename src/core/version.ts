/** The package's version. A test holds it equal to that of `package.json`. */
export const VERSION = "0.1.0";
