import { mount } from '../../ui/mount.tsx';
import { Popup } from '../../ui/popup/popup.tsx';

mount(Popup);
