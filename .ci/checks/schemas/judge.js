// jsonschema-tools' own tests, on the repository in the working folder.
require("@wikimedia/jsonschema-tools").tests.all({ logLevel: "warn" });
