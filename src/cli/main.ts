#!/usr/bin/env node
// Installs, images and scripts start sigwatch by this path.
import "../adapters/cli/program.js";
