import { DEFAULT_PACE } from '../../store/settings.ts';
import { mount } from '../../ui/mount.tsx';
import { Options } from '../../ui/options/options.tsx';

mount(({ status }) => <Options status={status} defaultPace={DEFAULT_PACE} />);
