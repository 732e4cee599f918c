// Stands in for a messaging channel: hands a message to the gateway's inbound dispatcher, and returns the replies.
export default {
  id: "chat",
  register(api) {
    api.registerGatewayMethod("chatter.say", async ({ params, respond }) => {
      const { text, sender, group, key, id } = params;
      const replies = [];
      const place = `chatter:${group ?? sender}`;
      const reply = api.runtime.channel.reply;
      const ctx = reply.finalizeInboundContext({
        Body: text,
        BodyForAgent: text,
        RawBody: text,
        CommandBody: text,
        CommandAuthorized: true,
        SessionKey: key,
        AccountId: "default",
        ChatType: group ? "group" : "direct",
        From: group ? `chatter:group:${group}` : place,
        To: place,
        SenderId: sender,
        Provider: "chatter",
        Surface: "chatter",
        OriginatingChannel: "chatter",
        OriginatingTo: place,
        MessageSid: id,
        WasMentioned: true,
      });
      const dispatcherOptions = { deliver: async (payload) => void replies.push(payload.text) };
      try {
        await reply.dispatchReplyWithBufferedBlockDispatcher({ ctx, cfg: api.config, dispatcherOptions });
        respond(true, replies);
      } catch (error) {
        respond(false, undefined, { code: "UNAVAILABLE", message: String(error) });
      }
    });
  },
};
