import { mount } from '../../ui/mount.tsx';
import { Welcome } from '../../ui/welcome/welcome.tsx';

mount(Welcome);
