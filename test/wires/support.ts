/** A tank that fills at a gallon a second, on all three wires. */
export const RIG = {
  'rig.csv': `name,type,unit,initial,role,modbus,pcm,bus1553
PUMP,D,,,command,coil 0,word 4 bit 0,rt 5 sa 1 word 0 bit 0
VENT,D,,,command,coil 1,word 4 bit 1,rt 5 sa 1 word 0 bit 15
LIMIT,C,GAL,14,command,holding 0 float32,,rt 5 sa 1 word 1 int16 scale 0.1
LEVEL,C,GAL,12.34,physical,,,
GAUGE,C,GAL,,sensor,input 0 uint16 scale 0.01,word 5 uint16 scale 0.01,rt 5 sa 2 word 0 uint16 scale 0.01
COPY,C,GAL,,sensor,holding 2 float32,,
LOW,D,,,sensor,discrete 0,word 4 bit 7 every 2 frame 1,
DROP,D,,,physical,dropout,dropout,
MUTE,D,,,physical,,,rt 5 silent
BUSY,D,,,physical,,,rt 5 busy
`,
  'rig.model': `DATABANK RIG; :SYS RIG;
:CMOD FILL(0.05); CALL INTGRL(LEVEL, LFS(PUMP, 1, 0));
:BMOD SENSE; GAUGE = LEVEL; COPY = LEVEL; LOW = LEVEL .LT. LIMIT;
:SYSEND;`,
};

export const hex = (text) => Buffer.from(text.replace(/\s/g, ''), 'hex');
