import { chromium } from 'playwright-core';
import { findProgram } from './find-program.js';

const STAY_OFFLINE = ['--disable-quic', '--disable-background-networking', '--disable-component-update'];

/** The system's Chromium, without a window. An emulated GPU would only cost processor time. */
export const launchChromium = () =>
  chromium.launch({ executablePath: findProgram('chromium'), args: [...STAY_OFFLINE, '--disable-gpu'] });
