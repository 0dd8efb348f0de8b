import { mount } from '../../ui/mount.tsx';
import { Options } from '../../ui/options/options.tsx';

mount(Options);
