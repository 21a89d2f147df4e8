// This file keeps node_modules out of the main module's ./... patterns.
module pagescript
